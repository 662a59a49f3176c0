<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.threadfirst</groupId>
    <artifactId>threadfirst-recipes</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>threadfirst-recipe-support</artifactId>
  <name>ThreadFirst recipe: test support</name>

  <dependencies>
    <dependency>
      <groupId>io.threadfirst</groupId>
      <artifactId>threadfirst-core</artifactId>
    </dependency>
    <dependency>
      <groupId>io.threadfirst</groupId>
      <artifactId>threadfirst-test-kit</artifactId>
      <!-- Only RawHttp2 needs Netty, and frameworks react to what is on their class path. -->
      <exclusions>
        <exclusion>
          <groupId>io.netty</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
    </dependency>
    <dependency>
      <groupId>org.assertj</groupId>
      <artifactId>assertj-core</artifactId>
      <scope>compile</scope>
    </dependency>
  </dependencies>
</project>
