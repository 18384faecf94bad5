<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="meadows" tilewidth="128" tileheight="128" spacing="4" margin="2" tilecount="10" columns="5">
 <image source="meadows.svg" width="660" height="264"/>
 <tile id="0" type="Grassland"/>
 <tile id="1" type="Grassland"/>
 <tile id="2" type="Water"/>
 <tile id="3" type="Lane">
  <properties>
   <property name="movement_cost" type="float" value="0.5"/>
  </properties>
 </tile>
 <tile id="4" type="Swamp"/>
 <tile id="5" type="Wheat">
  <properties>
   <property name="movement_cost" type="float" value="1.5"/>
  </properties>
 </tile>
 <tile id="6" type="Footbridge">
  <properties>
   <property name="movement_cost" type="float" value="0.5"/>
  </properties>
 </tile>
 <tile id="7" type="Forest"/>
 <tile id="8" type="Village"/>
 <tile id="9" type="Rock"/>
</tileset>
