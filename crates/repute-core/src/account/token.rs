//! The secrets in cookies and mailed links. Only a token's hash is stored.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::text::hex;

/// 128 random bits, written as 32 hexadecimal digits.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Token(u128);

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("the link is incomplete; copy all of it")]
pub struct TokenError;

/// Tokens are random, so a fast hash without salt is enough.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TokenHash(pub [u8; 32]);

impl Token {
    pub fn from_entropy(entropy: [u8; 16]) -> Self {
        Self(u128::from_be_bytes(entropy))
    }

    pub fn expose(self) -> String {
        format!("{:032x}", self.0)
    }

    pub fn hash(self) -> TokenHash {
        TokenHash(Sha256::digest(self.expose()).into())
    }

    /// What a form carries to show that the browser which holds this token got it from us. It
    /// gives away neither the token nor its stored hash.
    pub fn form_proof(self) -> String {
        hex(&Sha256::new().chain_update("form").chain_update(self.expose()).finalize())
    }

    /// Compares digests, so the time taken says nothing about the right proof.
    pub fn accepts(self, proof: &str) -> bool {
        Sha256::digest(proof) == Sha256::digest(self.form_proof())
    }
}

impl FromStr for Token {
    type Err = TokenError;

    fn from_str(text: &str) -> Result<Self, TokenError> {
        let token = u128::from_str_radix(text, 16).map(Self).ok();
        token.filter(|token| token.expose() == text).ok_or(TokenError)
    }
}

impl fmt::Debug for Token {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Token(…)")
    }
}

#[cfg(test)]
#[expect(clippy::string_slice, reason = "the text is ASCII")]
mod tests {
    use super::*;

    #[test]
    fn a_token_has_one_spelling() {
        let token = Token::from_entropy([0x0a; 16]);
        let text = token.expose();
        assert_eq!(text.parse(), Ok(token));
        for other in [&text[1..], &text.to_uppercase(), &format!("+{}", &text[1..]), ""] {
            assert_eq!(other.parse::<Token>(), Err(TokenError), "{other}");
        }
    }

    #[test]
    fn a_proof_fits_only_its_own_token() {
        let [ours, theirs] = [1, 2].map(|byte| Token::from_entropy([byte; 16]));
        assert!(ours.accepts(&ours.form_proof()));
        for wrong in [theirs.form_proof(), ours.expose(), hex(&ours.hash().0), String::new()] {
            assert!(!ours.accepts(&wrong));
        }
    }
}
