//! White-label: an account's own name, colour and logo, on its dashboard and relayed messages.

use std::fmt;
use std::str::FromStr;

use crate::Name;
use crate::text::Quoted;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Brand {
    pub name: Name,
    /// Whom mail and SMS say they are from.
    pub sender: Name,
    pub colour: Colour,
    pub logo: Option<Logo>,
}

impl Brand {
    /// How a mail's HTML refers to the logo that is attached to it.
    pub const LOGO_ID: &str = "logo@brand";

    /// Puts a letterhead at the top of a mail's body.
    pub fn head(&self, html: &str) -> String {
        let (colour, ink) = (self.colour, self.colour.ink());
        let name = self.name.as_str().replace('&', "&amp;").replace('<', "&lt;");
        let logo = self.logo.as_ref().map_or_else(String::new, |_| {
            format!(
                r#"<img src="cid:{}" alt="" height="28" style="vertical-align:middle"> "#,
                Self::LOGO_ID
            )
        });
        let lower = html.to_ascii_lowercase();
        let body = lower.find("<body").and_then(|tag| Some(tag + lower.get(tag..)?.find('>')? + 1));
        let (before, after) = html.split_at(body.unwrap_or(0));
        format!(
            r#"{before}<div style="padding:14px 20px;background:{colour};color:{ink};font:600 18px sans-serif">{logo}{name}</div>{after}"#
        )
    }
}

/// Written as `#2f5fe0`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Colour([u8; 3]);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{0} is not a colour such as #2f5fe0")]
pub struct ColourError(Quoted);

impl Colour {
    /// Black or white, whichever can be read on this colour (WCAG's relative luminance).
    pub fn ink(self) -> Self {
        let [red, green, blue] = self.0.map(|channel| match f64::from(channel) / 255.0 {
            dark @ ..=0.04045 => dark / 12.92,
            light => ((light + 0.055) / 1.055).powf(2.4),
        });
        let is_light = 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.179;
        Self([if is_light { 0 } else { 255 }; 3])
    }
}

impl FromStr for Colour {
    type Err = ColourError;

    fn from_str(text: &str) -> Result<Self, ColourError> {
        let digits = text.strip_prefix('#').filter(|digits| {
            digits.len() == 6 && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
        });
        let value = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
        let [_, rgb @ ..] = value.ok_or_else(|| ColourError(Quoted::new(text)))?.to_be_bytes();
        Ok(Self(rgb))
    }
}

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", crate::text::hex(&self.0))
    }
}

/// A picture that mail programs show and that can hold no script, which rules out SVG.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Logo {
    pub media_type: &'static str,
    pub bytes: Vec<u8>,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum LogoError {
    #[error("the logo must be a PNG, JPEG or GIF picture")]
    Format,
    #[error("the logo may have at most {} KB", Logo::MOST_BYTES / 1_024)]
    Size,
}

impl Logo {
    const MOST_BYTES: usize = 100 * 1_024;
}

impl TryFrom<Vec<u8>> for Logo {
    type Error = LogoError;

    fn try_from(bytes: Vec<u8>) -> Result<Self, LogoError> {
        let media_type = match bytes.as_slice() {
            _ if bytes.len() > Self::MOST_BYTES => return Err(LogoError::Size),
            [0x89, b'P', b'N', b'G', ..] => "image/png",
            [0xff, 0xd8, 0xff, ..] => "image/jpeg",
            [b'G', b'I', b'F', b'8', ..] => "image/gif",
            _ => return Err(LogoError::Format),
        };
        Ok(Self { media_type, bytes })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_colour_is_six_digits_and_nothing_else() {
        assert_eq!("#FFe000".parse::<Colour>().unwrap().to_string(), "#ffe000");
        for text in ["red", "#fff", "#+fffff", "#ffffff;", "ffffff"] {
            assert!(text.parse::<Colour>().is_err(), "{text}");
        }
    }

    #[test]
    fn the_letterhead_opens_the_body_and_its_name_stays_text() {
        let name: Name = "<b>Q&A".parse().unwrap();
        let brand =
            Brand { sender: name.clone(), name, colour: "#ffe000".parse().unwrap(), logo: None };
        let mail = brand.head("<html><BODY class='é'>Hello");
        assert!(mail.starts_with("<html><BODY class='é'><div "), "{mail}");
        assert!(mail.contains("color:#000000") && mail.ends_with(">&lt;b>Q&amp;A</div>Hello"));
        assert!(brand.head("Hello").starts_with("<div "));
    }
}
