<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.threadfirst</groupId>
    <artifactId>threadfirst-recipes</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>threadfirst-recipe-javalin</artifactId>
  <name>ThreadFirst recipe: Javalin</name>

  <dependencies>
    <dependency>
      <groupId>io.threadfirst</groupId>
      <artifactId>threadfirst-jetty-adapter</artifactId>
    </dependency>
    <dependency>
      <groupId>io.javalin</groupId>
      <artifactId>javalin</artifactId>
      <version>7.3.0</version>
    </dependency>
    <dependency>
      <groupId>io.threadfirst</groupId>
      <artifactId>threadfirst-recipe-support</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
