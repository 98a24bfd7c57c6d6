<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.8" name="cave" tilewidth="16" tileheight="16" tilecount="5" columns="5">
 <image source="cave-tiles.png" width="80" height="16"/>
 <tile id="0" type="rock">
  <properties>
   <property name="collides" type="bool" value="true"/>
   <property name="surface" value="stone"/>
  </properties>
 </tile>
 <tile id="1" type="moss">
  <properties>
   <property name="collides" type="bool" value="true"/>
   <property name="surface" value="stone"/>
  </properties>
 </tile>
 <tile id="2" type="ice">
  <properties>
   <property name="collides" type="bool" value="true"/>
   <property name="surface" value="ice"/>
  </properties>
 </tile>
 <tile id="3" type="plank">
  <properties>
   <property name="jump_through" type="bool" value="true"/>
   <property name="surface" value="wood"/>
  </properties>
 </tile>
 <tile id="4" type="gloom">
  <properties>
   <property name="collides" type="bool" value="false"/>
  </properties>
 </tile>
</tileset>
