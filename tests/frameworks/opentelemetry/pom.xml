<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.threadfirst</groupId>
    <artifactId>threadfirst-recipes</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>threadfirst-recipe-opentelemetry</artifactId>
  <name>ThreadFirst recipe: the OpenTelemetry agent</name>

  <properties>
    <!-- This module runs on the project's own server versions, so every profile runs all of its tests. -->
    <groups/>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.threadfirst</groupId>
      <artifactId>threadfirst-test-servers</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.opentelemetry</groupId>
      <artifactId>opentelemetry-api</artifactId>
      <version>1.68.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <argLine>"-javaagent:${project.build.directory}/dependency/opentelemetry-javaagent.jar" -XX:TieredStopAtLevel=1</argLine>
          <!-- The agent reads these before any test starts. It exports nothing and asks nobody about the host. -->
          <environmentVariables>
            <OTEL_TRACES_EXPORTER>none</OTEL_TRACES_EXPORTER>
            <OTEL_METRICS_EXPORTER>none</OTEL_METRICS_EXPORTER>
            <OTEL_LOGS_EXPORTER>none</OTEL_LOGS_EXPORTER>
            <OTEL_JAVA_ENABLED_RESOURCE_PROVIDERS>io.opentelemetry.sdk.autoconfigure.EnvironmentResourceProvider</OTEL_JAVA_ENABLED_RESOURCE_PROVIDERS>
          </environmentVariables>
        </configuration>
        <executions>
          <execution>
            <id>pool-included</id>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <reportNameSuffix>pool-included</reportNameSuffix>
              <environmentVariables>
                <OTEL_INSTRUMENTATION_EXECUTORS_INCLUDE>io.threadfirst.ThreadFirstExecutor</OTEL_INSTRUMENTATION_EXECUTORS_INCLUDE>
              </environmentVariables>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
