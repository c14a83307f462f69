//! Checking a logo against the SVG Tiny Portable/Secure profile.

use std::io::Read;

use flate2::read::GzDecoder;
use itertools::Itertools;
use repute_core::text::Quoted;
use roxmltree::{Attribute, Node};
use serde::Serialize;
use utoipa::ToSchema;

use crate::Findings;
use crate::tools::mail::{Document, excerpt};

pub(super) const MOST_BYTES: u64 = 32 << 10;

const SVG: &str = "http://www.w3.org/2000/svg";
/// SVG Tiny 1.2 without its images, links, scripts, media, animation and conditions.
const ELEMENTS: &str = "circle defs desc ellipse font font-face g glyph hkern line linearGradient \
    metadata missing-glyph path polygon polyline radialGradient rect solidColor stop svg tbreak \
    text textArea title tspan use";

#[derive(Debug, Clone, PartialEq, Eq, Serialize, ToSchema)]
pub struct BimiLogo {
    /// The size of the SVG, unpacked.
    pub bytes: usize,
    #[schema(required)]
    pub title: Option<String>,
}

impl BimiLogo {
    /// `None` if the file is no SVG at all.
    pub(super) fn read(document: &Document, findings: &mut Findings) -> Option<Self> {
        if document.media_type != "image/svg+xml" {
            findings.warn(
                "bimi_logo_content_type",
                format!("The logo is served as {}.", Quoted::new(&document.media_type)),
                "Serve it with Content-Type: image/svg+xml.",
            );
        }
        let checked = unpack(&document.body).and_then(|text| Self::check(&text, findings));
        let unreadable = |problem| {
            findings.fail(
                "bimi_logo_unreadable",
                format!("The logo {problem}."),
                "Export it as SVG Tiny PS, in UTF-8, without a DOCTYPE and no larger than 32 KB.",
            );
        };
        checked.map_err(unreadable).ok()
    }

    fn check(text: &str, findings: &mut Findings) -> Result<Self, String> {
        // The parser refuses a DTD, whose entities could make a small file huge.
        let tree = roxmltree::Document::parse(text)
            .map_err(|cause| format!("cannot be read as XML: {}", excerpt(&cause.to_string())))?;
        let root = tree.root_element();
        if !root.has_tag_name((SVG, "svg")) {
            return Err(format!("does not start with an svg element in the namespace {SVG}"));
        }
        let mut depart = |problem: &str, fix: &str| {
            findings.fail("bimi_logo_not_tiny_ps", format!("The logo {problem}."), fix);
        };

        for (name, value) in [("version", "1.2"), ("baseProfile", "tiny-ps")] {
            if root.attribute(name) != Some(value) {
                depart(
                    &format!("does not declare {name}=\"{value}\""),
                    "Set that on its svg element.",
                );
            }
        }
        if root.has_attribute("x") || root.has_attribute("y") {
            depart("has x or y on its svg element", "Remove both attributes.");
        }
        let title = root.children().find(|node| node.has_tag_name((SVG, "title")));
        let title = title.and_then(|node| node.text()).map(str::trim).filter(|it| !it.is_empty());
        if title.is_none() {
            depart(
                "has no title",
                "Put a title element with your name directly in its svg element.",
            );
        }
        for element in root.descendants().filter(Node::is_element) {
            if !is_allowed(element) {
                let name = Quoted::new(element.tag_name().name());
                depart(
                    &format!("has the element {name}, which SVG Tiny PS forbids"),
                    "Remove it, or redraw it with paths and shapes.",
                );
            } else if let Some(attribute) = element.attributes().find(is_active) {
                let name = Quoted::new(attribute.name());
                depart(
                    &format!("runs a script or refers to another file in the attribute {name}"),
                    "Remove the attribute.",
                );
            }
        }

        if !is_square(root) {
            findings.advise(
                "bimi_logo_not_square",
                "The logo has no square viewBox, so mail clients may crop or refuse it.",
                "Centre it on a square with a solid background.",
            );
        }
        Ok(Self { bytes: text.len(), title: title.map(excerpt) })
    }
}

/// The text of an SVG or SVGZ file.
fn unpack(body: &[u8]) -> Result<String, String> {
    let source: Box<dyn Read> = if body.starts_with(&[0x1f, 0x8b]) {
        Box::new(GzDecoder::new(body))
    } else {
        Box::new(body)
    };
    let mut bytes = Vec::new();
    source.take(MOST_BYTES + 1).read_to_end(&mut bytes).map_err(|_| "cannot be unpacked")?;
    if bytes.len() as u64 > MOST_BYTES {
        return Err("is larger than 32 KB".into());
    }
    String::from_utf8(bytes).map_err(|_| "is not text, so it is no SVG".into())
}

fn is_allowed(element: Node) -> bool {
    let name = element.tag_name();
    match name.namespace() {
        Some(SVG) => ELEMENTS.split(' ').contains(&name.name()),
        _ => element.ancestors().any(|ancestor| ancestor.has_tag_name((SVG, "metadata"))),
    }
}

/// Whether an attribute handles an event or points outside the file.
fn is_active(attribute: &Attribute) -> bool {
    let is_outside = |target: &str| !target.trim_start_matches([' ', '"', '\'']).starts_with('#');
    attribute.name().starts_with("on")
        || (attribute.name() == "href" && is_outside(attribute.value()))
        || attribute.value().split("url(").skip(1).any(is_outside)
}

fn is_square(root: Node) -> bool {
    let numbers = root.attribute("viewBox").unwrap_or_default().split([' ', ',']);
    let numbers = numbers.filter_map(|number| number.parse::<f64>().ok());
    numbers.collect_array().is_some_and(|[_, _, width, height]| width == height)
}
