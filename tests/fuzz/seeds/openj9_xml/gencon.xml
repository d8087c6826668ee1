<?xml version="1.0" ?>

<verbosegc xmlns="http://www.ibm.com/j9/verbosegc" version="0123abc_CMPRSS">

<initialized id="1" timestamp="2026-03-01T10:00:00.000">
  <attribute name="gcPolicy" value="-Xgcpolicy:gencon" />
  <attribute name="maxHeapSize" value="0x10000000" />
  <attribute name="gcthreads" value="4" />
  <attribute name="gcthreads Concurrent Mark" value="1" />
  <vmargs>
    <vmarg name="-Ddb.password=hunter2" />
  </vmargs>
</initialized>

<exclusive-start id="2" timestamp="2026-03-01T10:00:01.000" intervalms="1000.000">
  <response-info timems="0.500" idlems="0.100" threads="1" lastid="0000000000010000" lastname="select &quot;hunter2&quot;" />
</exclusive-start>
<af-start id="3" totalBytesRequested="64" timestamp="2026-03-01T10:00:01.000" intervalms="1000.000" type="nursery" />
<cycle-start id="4" type="scavenge" contextid="0" timestamp="2026-03-01T10:00:01.000" intervalms="1000.000" />
<gc-start id="5" type="scavenge" contextid="4" timestamp="2026-03-01T10:00:01.000">
  <mem-info id="6" free="50000000" total="100000000" percent="50">
    <mem type="nursery" free="0" total="40000000" percent="0">
      <mem type="allocate" free="0" total="30000000" percent="0" />
      <mem type="survivor" free="0" total="10000000" percent="0" />
    </mem>
    <mem type="tenure" free="50000000" total="60000000" percent="83" />
  </mem-info>
</gc-start>
<allocation-stats totalBytes="29000000" >
  <allocated-bytes non-tlh="1000000" tlh="28000000" />
  <largest-consumer threadName="hunter2" threadId="0000000000010000" bytes="20000000" />
</allocation-stats>
<gc-op id="7" type="scavenge" timems="9.000" contextid="4" timestamp="2026-03-01T10:00:01.009">
  <memory-copied type="nursery" objects="30000" bytes="3000000" bytesdiscarded="100" />
  <memory-copied type="tenure" objects="10000" bytes="1000000" bytesdiscarded="100" />
  <copy-failed type="nursery" objects="1" bytes="64" />
</gc-op>
<gc-end id="8" type="scavenge" contextid="4" durationms="10.000" usertimems="28.000" systemtimems="2.000" stalltimems="10.000" timestamp="2026-03-01T10:00:01.010" activeThreads="4">
  <mem-info id="9" free="76000000" total="100000000" percent="76">
    <mem type="nursery" free="27000000" total="40000000" percent="67">
      <mem type="allocate" free="27000000" total="30000000" percent="90" />
      <mem type="survivor" free="0" total="10000000" percent="0" />
    </mem>
    <mem type="tenure" free="49000000" total="60000000" percent="81" />
  </mem-info>
</gc-end>
<cycle-end id="10" type="scavenge" contextid="4" timestamp="2026-03-01T10:00:01.010" />
<af-end id="11" timestamp="2026-03-01T10:00:01.012" success="true" from="nursery"/>
<exclusive-end id="12" timestamp="2026-03-01T10:00:01.012" durationms="12.500" />

<exclusive-start id="13" timestamp="2026-03-01T10:00:02.000" intervalms="1000.000">
</exclusive-start>
<cycle-start id="14" type="global" contextid="0" timestamp="2026-03-01T10:00:02.000" intervalms="2000.000" />
<exclusive-end id="15" timestamp="2026-03-01T10:00:02.001" durationms="1.000" />

<exclusive-start id="16" timestamp="2026-03-01T10:00:03.000" intervalms="1000.000">
</exclusive-start>
<concurrent-global-final id="17" timestamp="2026-03-01T10:00:03.000" intervalms="3000.000" />
<gc-start id="18" type="global" contextid="14" timestamp="2026-03-01T10:00:03.000">
  <mem-info id="19" free="60000000" total="100000000" percent="60" />
</gc-start>
<allocation-stats totalBytes="16000000" />
<gc-end id="20" type="global" contextid="14" durationms="39.000" usertimems="100.000" systemtimems="0.000" stalltimems="50.000" timestamp="2026-03-01T10:00:03.039" activeThreads="4">
  <mem-info id="21" free="90000000" total="100000000" percent="90" />
</gc-end>
<exclusive-end id="22" timestamp="2026-03-01T10:00:03.040" durationms="40.000" />

</verbosegc>
