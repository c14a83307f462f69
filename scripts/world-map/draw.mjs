// Derives crates/repute-web/assets/world.svg from Natural Earth's public-domain data.
//
// Each country is a <path> with its ISO 3166 code as its id, and the middle of its largest piece of
// land in data-x and data-y. A country too small for the coarse outlines has a middle and no shape.

import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { URL } from "node:url";
import { geoArea, geoNaturalEarth1, geoPath } from "d3-geo";
import codes from "i18n-iso-countries";
import { feature } from "topojson-client";

const [WIDTH, HEIGHT] = [2000, 900];
const TARGET = new URL("../../crates/repute-web/assets/world.svg", import.meta.url);

/** Lands without a number of their own, under the code that geo databases give them. */
const UNNUMBERED = { Kosovo: "XK", "N. Cyprus": "CY", Somaliland: "SO" };

/**
 * @param {string} scale
 * @returns {Map<string, number[][][][]>} the polygons of each country but Antarctica
 */
function countries(scale) {
  const atlas = createRequire(import.meta.url)(`world-atlas/countries-${scale}.json`);
  const found = new Map();
  for (const { id, properties, geometry } of feature(atlas, atlas.objects.countries).features) {
    const code = id ? codes.numericToAlpha2(id) : UNNUMBERED[properties.name];
    const polygons = geometry.type === "Polygon" ? [geometry.coordinates] : geometry.coordinates;
    if (code && code !== "AQ") found.set(code, [...(found.get(code) ?? []), ...polygons]);
  }
  return found;
}

const land = (/** @type {number[][][][]} */ coordinates) => ({ type: "MultiPolygon", coordinates });
const coarse = countries("110m");
// Turned so that the edge runs through the Bering Strait and cuts no mainland.
const projection = geoNaturalEarth1()
  .rotate([-11, 0])
  .fitSize([WIDTH, HEIGHT], land([...coarse.values()].flat()));

/**
 * Whole, relative steps are what keeps the file small.
 * @param {number[][][][]} polygons
 * @returns {string}
 */
function outline(polygons) {
  let [text, atX, atY] = ["", 0, 0];
  geoPath(projection, {
    moveTo(x, y) {
      [atX, atY] = [Math.round(x), Math.round(y)];
      text += `M${atX} ${atY}l`;
    },
    lineTo(x, y) {
      const [right, down] = [Math.round(x) - atX, Math.round(y) - atY];
      [atX, atY] = [atX + right, atY + down];
      if (right || down) text += ` ${right} ${down}`;
    },
    closePath: () => (text += "z"),
  })(land(polygons));
  return text.replace(/M[\d ]+lz/g, "").replace(/(?<=l) | (?=-)/g, "");
}

const paths = [...countries("50m")].map(([code, polygons]) => {
  const [largest] = polygons.toSorted((a, b) => geoArea(land([b])) - geoArea(land([a])));
  const [x, y] = geoPath(projection).centroid(land([largest])).map(Math.round);
  return `<path id="${code}" data-x="${x}" data-y="${y}" d="${outline(coarse.get(code) ?? [])}"/>`;
});

writeFileSync(
  TARGET,
  `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 ${WIDTH} ${HEIGHT}">
<!-- Made with Natural Earth (public domain) by scripts/world-map. Do not edit. -->
${paths.sort().join("\n")}
</svg>
`,
);
