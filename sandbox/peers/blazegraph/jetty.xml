<?xml version="1.0"?>
<!DOCTYPE Configure PUBLIC "-//Jetty//Configure//EN" "http://www.eclipse.org/jetty/configure_9_0.dtd">
<Configure id="Server" class="org.eclipse.jetty.server.Server">
  <Call name="addConnector">
    <Arg>
      <New class="org.eclipse.jetty.server.ServerConnector">
        <Arg><Ref refid="Server"/></Arg>
        <Set name="host">127.0.0.1</Set>
        <Set name="port"><SystemProperty name="port"/></Set>
      </New>
    </Arg>
  </Call>
  <Set name="handler">
    <New class="org.eclipse.jetty.servlet.ServletContextHandler">
      <Call name="setInitParameter"><Arg>propertyFile</Arg><Arg><SystemProperty name="journal"/></Arg></Call>
      <Call name="setInitParameter"><Arg>namespace</Arg><Arg>kb</Arg></Call>
      <Call name="setInitParameter"><Arg>create</Arg><Arg>true</Arg></Call>
      <Call name="addEventListener">
        <Arg><New class="com.bigdata.rdf.sail.webapp.BigdataRDFServletContextListener"/></Arg>
      </Call>
      <Call name="addServlet"><Arg>com.bigdata.rdf.sail.webapp.RESTServlet</Arg><Arg>/sparql</Arg></Call>
    </New>
  </Set>
</Configure>
