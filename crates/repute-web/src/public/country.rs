//! Countries by the names that people know.

use repute_core::Country;

use super::world;

/// By its whole name, or by a start that no other name has: `Russia` finds the Russian Federation.
pub(super) fn by_name(text: &str) -> Option<Country> {
    let text = text.trim().to_lowercase();
    let rest = |country: &Country| country.name().to_lowercase().strip_prefix(&text).map(str::len);
    match Vec::from_iter(world::countries().filter(|country| rest(country).is_some())).as_slice() {
        [only] => Some(*only),
        several => several.iter().copied().find(|country| rest(country) == Some(0)),
    }
}
