<?xml version="1.0" encoding="UTF-8"?>
<!-- Fetches Blazegraph into target/dependency, for the store contract test. It is GPL: a peer in a JVM of its own, never a dependency. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>io.tidemark</groupId>
  <artifactId>blazegraph-peer</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>com.blazegraph</groupId>
      <artifactId>bigdata-core</artifactId>
      <version>2.1.4</version>
    </dependency>
  </dependencies>

  <build>
    <defaultGoal>org.apache.maven.plugins:maven-dependency-plugin:3.11.0:copy-dependencies</defaultGoal>
  </build>
</project>
