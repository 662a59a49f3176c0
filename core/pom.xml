<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.threadfirst</groupId>
    <artifactId>threadfirst-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>threadfirst-core</artifactId>
  <name>ThreadFirst core</name>

  <properties>
    <excludedGroups>soak, slow</excludedGroups>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.threadfirst</groupId>
      <artifactId>threadfirst-test-waiting</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <scope>test</scope>
    </dependency>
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
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-testCompile</id>
            <configuration>
              <!-- The tests use JDK modules that the library does not require. -->
              <useModulePath>false</useModulePath>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Every other module waits for this one, so none is using the second core. -->
          <forkCount>2</forkCount>
          <excludes>
            <!-- tests/core-stress runs it, and so does -Dtest=IncidentsTest. -->
            <exclude>**/IncidentsTest</exclude>
            <exclude>**/*$*</exclude>
          </excludes>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>full</id>
      <properties>
        <excludedGroups>soak</excludedGroups>
      </properties>
      <build>
        <plugins>
          <!-- For tests/core-stress. -->
          <plugin>
            <artifactId>maven-jar-plugin</artifactId>
            <executions>
              <execution>
                <goals>
                  <goal>test-jar</goal>
                </goals>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- Runs the soak and the cost checks in place of the other tests. -Dsoak.tasks sets the soak's length. -->
    <profile>
      <id>soak</id>
      <properties>
        <groups>soak</groups>
        <excludedGroups/>
        <argLine/>
        <maven.test.redirectTestOutputToFile>false</maven.test.redirectTestOutputToFile>
      </properties>
    </profile>
  </profiles>
</project>
