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

  <artifactId>threadfirst-core-stress-tests</artifactId>
  <name>ThreadFirst tests: core under stress</name>
  <description>Core's long checks. They are a module of their own so that the modules that depend on core need not wait for them.</description>

  <properties>
    <unpublished>true</unpublished>
    <!-- These run long enough to gain from the optimizing compiler, which also reorders more than the first does. -->
    <argLine>-XX:+UseSerialGC</argLine>
    <core.test.classes>${project.basedir}/../../core/target/test-classes</core.test.classes>
    <soak.tasks>2000000</soak.tasks>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.threadfirst</groupId>
      <artifactId>threadfirst-core</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.threadfirst</groupId>
      <artifactId>threadfirst-core</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>io.threadfirst</groupId>
      <artifactId>threadfirst-test-waiting</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.jetbrains.lincheck</groupId>
      <artifactId>lincheck</artifactId>
      <version>3.7</version>
      <scope>test</scope>
    </dependency>
    <!-- For core's own tests. -->
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava-testlib</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.zaxxer</groupId>
      <artifactId>HikariCP</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <executions>
          <!-- Lincheck runs one thread at a time. Given a second processor, the others would spin on it. -->
          <execution>
            <id>default-test</id>
            <configuration>
              <argLine>${argLine} -XX:ActiveProcessorCount=1</argLine>
            </configuration>
          </execution>
          <!-- The simulator's incidents. It has no threads or servers, so one configuration is enough. -->
          <execution>
            <id>simulation</id>
            <phase>integration-test</phase>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <testClassesDirectory>${core.test.classes}</testClassesDirectory>
              <includes>
                <include>**/IncidentsTest</include>
              </includes>
            </configuration>
          </execution>
          <!-- A short soak, and the checks of linear cost. -->
          <execution>
            <id>soak</id>
            <phase>integration-test</phase>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <testClassesDirectory>${core.test.classes}</testClassesDirectory>
              <includes>
                <include>**/SoakTest</include>
                <include>**/LinearCostTest</include>
              </includes>
              <systemPropertyVariables>
                <soak.tasks>${soak.tasks}</soak.tasks>
              </systemPropertyVariables>
            </configuration>
          </execution>
          <!-- Below eight processors, only one worker at a time is woken, spins or starts threads. -->
          <execution>
            <id>many-processors</id>
            <phase>integration-test</phase>
            <goals>
              <goal>test</goal>
            </goals>
            <configuration>
              <testClassesDirectory>${core.test.classes}</testClassesDirectory>
              <argLine>${argLine} -XX:ActiveProcessorCount=32 -XX:CICompilerCount=2</argLine>
              <excludedGroups>soak, slow</excludedGroups>
              <!-- These start no worker. -->
              <excludes>
                <exclude>**/ArchitectureTest</exclude>
                <exclude>**/LearnedRoutesTest</exclude>
                <exclude>**/SchedulerModelTest</exclude>
                <exclude>**/incidents/*</exclude>
                <exclude>**/*$*</exclude>
              </excludes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
