<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/faultline/demo">
    <file>story.yaml</file>
  </gresource>
</gresources>
