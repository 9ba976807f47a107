<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/faultline">
    <file>openapi.yaml</file>
  </gresource>
</gresources>
