<Update><BuildStamp>x</BuildStamp><Revision>abc</Revision><Directory><Updated><FullName>a.c</FullName><Log>Fix</Log><Revision>abc</Revision></Updated></Directory></Update>
