<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/faultline">
    <file>db/views.sql</file>
    <file>migrations/001.sql</file>
    <file>migrations/002.sql</file>
  </gresource>
</gresources>
