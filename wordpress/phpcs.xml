<?xml version="1.0"?>
<ruleset name="Repute">
    <file>.</file>
    <file>../scripts/lib</file>
    <arg name="extensions" value="php"/>
    <arg name="parallel" value="2"/>
    <rule ref="PSR12"/>
    <rule ref="PSR1.Files.SideEffects">
        <exclude-pattern>tests/</exclude-pattern>
    </rule>
    <rule ref="Generic.PHP.RequireStrictTypes"/>
</ruleset>
