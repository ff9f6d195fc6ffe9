<?xml version="1.0" encoding="UTF-8"?>
<!-- Only traces open on a double click: opening a .cu file runs it. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-gridlens-trace">
    <comment>gridlens trace</comment>
    <icon name="gridlens"/>
    <glob pattern="*.gltrace"/>
  </mime-type>
</mime-info>
