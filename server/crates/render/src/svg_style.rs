//! The sizes, colours and text measurements of the SVG drawings.
//!
//! A hover displays the SVG as an image, which has no access to the editor's theme. Words and
//! labels therefore have opaque backgrounds, and everything else uses mid-tone colours. Colours are
//! presentation attributes, which any style sheet can override by class name.

use unicode_width::UnicodeWidthChar;

use crate::layout::geometry::Metrics;

pub(crate) const LABEL_HEIGHT: usize = 16;
pub(crate) const CLASS_HEIGHT: usize = 14;
pub(crate) const WORD_HEIGHT: usize = 21;
pub(crate) const CORNER_RADIUS: usize = 8;
pub(crate) const TOKEN_HEIGHT: usize = 19;
/// The distance between the levels of co-index links, which have no captions.
pub(crate) const COINDEX_LEVEL_HEIGHT: usize = 9;

pub(crate) const WORD_FONT_SIZE: usize = 13;
pub(crate) const LABEL_FONT_SIZE: usize = 11;
pub(crate) const CLASS_FONT_SIZE: usize = 11;

pub(crate) const EDGE_COLOUR: &str = "#7f8aa0";
pub(crate) const MUTED_TEXT_COLOUR: &str = "#768196";
pub(crate) const WORD_BACKGROUND: &str = "#e3e8f1";
pub(crate) const WORD_TEXT_COLOUR: &str = "#1b2230";
pub(crate) const FOCUS_BACKGROUND: &str = "#ffd866";
pub(crate) const FOCUS_COLOUR: &str = "#e0a800";
pub(crate) const DIFFERENCE_COLOUR: &str = "#c552d6";
pub(crate) const ERROR_COLOUR: &str = "#e5484d";
pub(crate) const LINK_COLOUR: &str = "#1f9487";
pub(crate) const ENHANCED_LABEL_BACKGROUND: &str = "#14796e";

pub(crate) const METRICS: Metrics = Metrics {
    measure_word: |text| estimate_text_width(text, WORD_FONT_SIZE) + 10,
    measure_class: |text| estimate_text_width(text, CLASS_FONT_SIZE),
    // Labels are bold, which is about a twelfth wider.
    measure_label: |text| estimate_text_width(text, LABEL_FONT_SIZE + 1) + 9,
    spacing: 4,
    label_margin: 5,
    port_offset: 7,
    has_gloss_row: true,
};

/// Escapes `text` for XML element content. Also escapes `##`, which could start a command in the
/// log of a CI service.
pub fn escape_xml(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace("##", "#&#35;")
}

/// Returns the width of `text` in pixels at `font_size`. It uses Helvetica's advance widths for
/// ASCII, and an overestimate for other characters, whose font is unknown.
pub(crate) fn estimate_text_width(text: &str, font_size: usize) -> usize {
    // The widths are in hundredths of an em.
    let get_advance_width = |character: char| match character {
        'i' | 'j' | 'l' | '\'' | '|' => 23,
        ' ' | 'f' | 't' | 'I' | '.' | ',' | ':' | ';' | '!' | '/' | '[' | ']' => 28,
        'r' | '-' | '(' | ')' | '`' | '"' | '›' => 34,
        'c' | 'k' | 's' | 'v' | 'x' | 'y' | 'z' | 'J' => 50,
        'm' | 'M' | '%' => 86,
        'W' | '@' | '…' | '—' => 100,
        'A'..='Z' | 'w' | '&' => 70,
        '!'..='\u{24f}' => 56,
        _ => [0, 66, 110][character.width().unwrap_or(0).min(2)],
    };
    (text.chars().map(get_advance_width).sum::<usize>() * font_size).div_ceil(100)
}
