//! Replaces invalid Unicode in the client's JSON. Each replacement has the length of the original in
//! UTF-8, UTF-16 and UTF-32, so the positions after it stay valid.

/// The length in bytes of a `\uXXXX` escape.
const ESCAPE_LENGTH: usize = 6;

/// Decodes `bytes` as JSON text. An unpaired surrogate becomes U+FFFD, and any other byte that is
/// not UTF-8 becomes `?`.
pub fn decode_json_text(bytes: &[u8]) -> String {
    let mut text = decode_utf8(bytes);
    let mut index = 0;
    while let Some(distance) = text.as_bytes().iter().skip(index).position(|&byte| byte == b'\\') {
        index += distance;
        index += match (parse_escape(&text, index), parse_escape(&text, index + ESCAPE_LENGTH)) {
            (Some(0xD800..=0xDBFF), Some(0xDC00..=0xDFFF)) => 2 * ESCAPE_LENGTH,
            (Some(0xD800..=0xDFFF), _) => {
                text.replace_range(index..index + ESCAPE_LENGTH, r"\uFFFD");
                ESCAPE_LENGTH
            }
            // The escaped character may be another backslash.
            _ => 2,
        };
    }
    text
}

fn decode_utf8(mut bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    while let Some(chunk) = bytes.utf8_chunks().next() {
        text.push_str(chunk.valid());
        let (replacement, remainder) = match &bytes[chunk.valid().len()..] {
            [] => break,
            [0xED, 0xA0..=0xBF, 0x80..=0xBF, remainder @ ..] => ('\u{fffd}', remainder),
            [_, remainder @ ..] => ('?', remainder),
        };
        text.push(replacement);
        bytes = remainder;
    }
    text
}

/// Returns the code unit of the `\uXXXX` escape at byte `index` of `text`, if there is one.
fn parse_escape(text: &str, index: usize) -> Option<u16> {
    u16::from_str_radix(text.get(index..index + ESCAPE_LENGTH)?.strip_prefix(r"\u")?, 16).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_invalid_unicode_is_replaced() {
        let cases: [(&[u8], &str); 7] = [
            (br"\ud83d\ude00", r"\ud83d\ude00"),
            (br"\ude00\ud83d", r"\uFFFD\uFFFD"),
            (br"\ud83d\ud83d\ude00\u0041", r"\uFFFD\ud83d\ude00\u0041"),
            (br"\\ud83d \\\uD83D", r"\\ud83d \\\uFFFD"),
            (b"a\xED\xA0\xBDb", "a\u{fffd}b"),
            (b"\xE9\xFF\xC3\xA9\xE2\x82", "??é??"),
            ("\\é\\u12é\\".as_bytes(), "\\é\\u12é\\"),
        ];
        for (input, expected) in cases {
            assert_eq!(decode_json_text(input), expected);
        }
    }
}
