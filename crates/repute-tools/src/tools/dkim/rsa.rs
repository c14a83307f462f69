//! Just enough DER to measure an RSA public key.

const INTEGER: u8 = 0x02;
const BIT_STRING: u8 = 0x03;
const OBJECT_ID: u8 = 0x06;
const SEQUENCE: u8 = 0x30;
/// 1.2.840.113549.1.1.1
const RSA_ENCRYPTION: &[u8] = &[0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 0x01, 0x01, 0x01];

/// The size of the modulus, from a `SubjectPublicKeyInfo` or from the bare PKCS #1 key.
pub(super) fn bits(der: &[u8]) -> Option<u32> {
    let key = only(SEQUENCE, unwrapped(der).unwrap_or(der))?;
    let (modulus, exponent) = element(INTEGER, key)?;
    only(INTEGER, exponent)?;
    let mut significant = modulus.iter().skip_while(|byte| **byte == 0);
    let highest = significant.next()?.ilog2() + 1;
    Some(highest + 8 * u32::try_from(significant.count()).ok()?)
}

/// The PKCS #1 key inside a `SubjectPublicKeyInfo`.
fn unwrapped(der: &[u8]) -> Option<&[u8]> {
    let (algorithm, key) = element(SEQUENCE, only(SEQUENCE, der)?)?;
    element(OBJECT_ID, algorithm).filter(|(id, _)| *id == RSA_ENCRYPTION)?;
    only(BIT_STRING, key)?.strip_prefix(&[0])
}

/// The content of the first element, and what follows it.
fn element(tag: u8, der: &[u8]) -> Option<(&[u8], &[u8])> {
    match der.strip_prefix(&[tag])? {
        [length @ 0..=0x7f, rest @ ..] | [0x81, length, rest @ ..] => {
            rest.split_at_checked(usize::from(*length))
        }
        [0x82, high, low, rest @ ..] => {
            rest.split_at_checked(u16::from_be_bytes([*high, *low]).into())
        }
        _ => None,
    }
}

/// The content of an element that nothing follows.
fn only(tag: u8, der: &[u8]) -> Option<&[u8]> {
    element(tag, der).and_then(|(content, rest)| rest.is_empty().then_some(content))
}
