<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/faultline/rules">
    <file>10-signatures.yaml</file>
    <file>40-launchers.yaml</file>
    <file>60-build.yaml</file>
    <file>70-checks.yaml</file>
    <file>80-general.yaml</file>
    <file>90-endings.yaml</file>
  </gresource>
</gresources>
