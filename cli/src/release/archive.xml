<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>release</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <files>
    <file>
      <source>src/release/bin/skewctl</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <!-- kubectl runs a program of this name for `kubectl skewctl`. -->
    <file>
      <source>src/release/bin/skewctl</source>
      <outputDirectory>bin</outputDirectory>
      <destName>kubectl-skewctl</destName>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>${project.build.directory}/skewctl.jar</source>
      <outputDirectory>lib</outputDirectory>
    </file>
    <file>
      <source>${project.build.directory}/classes.txt</source>
      <outputDirectory>lib</outputDirectory>
    </file>
    <file>
      <source>src/release/lib/jvm.options</source>
      <outputDirectory>lib</outputDirectory>
    </file>
  </files>

  <fileSets>
    <fileSet>
      <directory>..</directory>
      <outputDirectory/>
      <includes>
        <include>CHANGELOG.md</include>
        <include>LICENSE</include>
        <include>README.md</include>
        <include>docs/**</include>
        <include>CONTRIBUTING.md</include>
        <include>samples/**</include>
      </includes>
    </fileSet>
    <fileSet>
      <directory>${project.build.directory}/release</directory>
      <outputDirectory/>
    </fileSet>
    <!-- For the libraries whose jars hold no licence. -->
    <fileSet>
      <directory>src/release/licenses</directory>
      <outputDirectory>licenses</outputDirectory>
    </fileSet>
  </fileSets>

  <dependencySets>
    <dependencySet>
      <outputDirectory>licenses/${artifact.artifactId}</outputDirectory>
      <useProjectArtifact>false</useProjectArtifact>
      <excludes>
        <exclude>io.skewctl:*</exclude>
      </excludes>
      <unpack>true</unpack>
      <unpackOptions>
        <includes>
          <include>META-INF/*LICENSE*</include>
          <include>META-INF/*NOTICE*</include>
        </includes>
      </unpackOptions>
    </dependencySet>
  </dependencySets>
</assembly>
