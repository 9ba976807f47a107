<Site Name="s" BuildName="b" BuildStamp="20260102-0100-Nightly" OSName="Linux">
<Subproject name="A"><Label>a</Label></Subproject>
<Configure><ConfigureCommand>cmake</ConfigureCommand><Log>no</Log><ConfigureStatus>1</ConfigureStatus></Configure>
<Build><Error><Text>[NON-XML-CHAR-0x1B]e</Text><PreContext>p</PreContext></Error>
<Failure type="Error"><Command><Argument>cc</Argument></Command><Result><StdErr>e</StdErr></Result></Failure></Build>
<Testing><StartTestTime>1</StartTestTime><Test Status="failed"><Name>t</Name><Results>
<NamedMeasurement name="Exit Code"><Value>Timeout</Value></NamedMeasurement>
<Measurement><Value encoding="base64" compression="gzip">eJzLywcAAU0A3g==</Value></Measurement>
</Results><Labels><Label>a</Label></Labels></Test></Testing>
<DynamicAnalysis><Test><Name>t</Name><Results><Defect type="UMR">1</Defect></Results><Log>l</Log></Test></DynamicAnalysis>
<Notes><Note Name="n"><Text>t</Text></Note></Notes>
</Site>
