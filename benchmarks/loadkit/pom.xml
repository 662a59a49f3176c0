<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.threadfirst</groupId>
    <artifactId>threadfirst-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>threadfirst-loadkit</artifactId>
  <name>ThreadFirst load kit</name>
  <description>What the examples and the benchmarks share. It is not published.</description>

  <properties>
    <unpublished>true</unpublished>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.threadfirst</groupId>
      <artifactId>threadfirst-jetty-adapter</artifactId>
    </dependency>
    <dependency>
      <groupId>io.threadfirst</groupId>
      <artifactId>threadfirst-undertow-adapter</artifactId>
    </dependency>
    <dependency>
      <groupId>io.threadfirst</groupId>
      <artifactId>threadfirst-netty-adapter</artifactId>
    </dependency>
    <dependency>
      <groupId>io.threadfirst</groupId>
      <artifactId>threadfirst-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.eclipse.jetty.http2</groupId>
      <artifactId>jetty-http2-server</artifactId>
      <version>${jetty.version}</version>
    </dependency>
    <dependency>
      <groupId>io.undertow</groupId>
      <artifactId>undertow-core</artifactId>
      <version>${undertow.version}</version>
    </dependency>
    <dependency>
      <groupId>io.netty</groupId>
      <artifactId>netty-codec-http2</artifactId>
      <version>${netty.version}</version>
    </dependency>
  </dependencies>
</project>
