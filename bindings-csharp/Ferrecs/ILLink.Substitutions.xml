<linker>
  <assembly fullname="Ferrecs" feature="Ferrecs.RuntimeReflection" featurevalue="false">
    <type fullname="Ferrecs.Reflection.Fallback">
      <method signature="System.Boolean get_IsEnabled()" body="stub" value="false" />
    </type>
  </assembly>
</linker>
