<!-- Worldbit reads fields, static Config members and reflected methods by reflection, which code stripping cannot see. -->
<linker>
  <assembly fullname="Worldbit.Managed" preserve="all" />
  <assembly fullname="Assembly-CSharp">
    <type fullname="Worldbit.Samples.*" preserve="all" />
  </assembly>
  <!-- Structs of others that components nest. -->
  <assembly fullname="System.Numerics" ignoreIfMissing="1">
    <type fullname="System.Numerics.Vector3" preserve="fields" />
  </assembly>
</linker>
