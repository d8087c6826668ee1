<exclusive-start id="2">
<!DOCTYPE a [<!ENTITY b "c">]>
<sys-start reason="&b;" /><![CDATA[
<gc-start type="partial gc"><mem-info free="1" tot
if (a < b && c) <!--
<warning details="operation aborted due to insufficient free space" />
<exclusive-end id="9"
  durationms="1.5" />
