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

  <artifactId>threadfirst-recipes</artifactId>
  <packaging>pom</packaging>
  <name>ThreadFirst recipes</name>

  <modules>
    <module>support</module>
    <module>spring-boot-3-jetty</module>
    <module>spring-boot-3-undertow</module>
    <module>spring-boot-4-jetty</module>
    <module>spring-boot-4-tomcat</module>
    <module>javalin</module>
    <module>dropwizard</module>
    <module>opentelemetry</module>
  </modules>

  <!-- Each recipe runs on the server version that its framework chooses. -->
  <properties>
    <unpublished>true</unpublished>
  </properties>

  <build>
    <pluginManagement>
      <plugins>
        <!-- A module that names this plugin gets the OpenTelemetry agent. -->
        <plugin>
          <artifactId>maven-dependency-plugin</artifactId>
          <executions>
            <execution>
              <id>agent</id>
              <phase>process-test-classes</phase>
              <goals>
                <goal>copy</goal>
              </goals>
              <configuration>
                <skip>${skipTests}</skip>
                <artifact>io.opentelemetry.javaagent:opentelemetry-javaagent:2.34.0</artifact>
                <stripVersion>true</stripVersion>
              </configuration>
            </execution>
          </executions>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>

  <profiles>
    <!-- That profile cannot change a framework's server, so only the tests that need a newer JDK run again. -->
    <profile>
      <id>newer-servers</id>
      <properties>
        <groups>virtual-threads</groups>
      </properties>
    </profile>
  </profiles>
</project>
