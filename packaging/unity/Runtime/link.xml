<!-- Worldbit reads fields and calls methods by reflection, which code stripping cannot see. -->
<linker>
  <assembly fullname="Worldbit.Managed" preserve="all" />
</linker>
