//! Formats the change of a file as a patch that `git apply` and `patch -p1` accept.

use std::ops::Range;
use std::path::MAIN_SEPARATOR;

use imara_diff::{Algorithm, Diff, Hunk, InternedInput};

/// The number of unchanged lines on each side of a change.
const CONTEXT_LINE_COUNT: u32 = 3;

/// Returns the patch from `old_text` to `new_text` of the file at `path`.
pub fn format_unified_diff(path: &str, old_text: &str, new_text: &str) -> String {
    let input = InternedInput::new(old_text, new_text);
    let hunks: Vec<Hunk> = Diff::compute(Algorithm::Myers, &input).hunks().collect();
    let mut patch = format!("--- {}\n+++ {}\n", format_path("a", path), format_path("b", path));
    let push_lines = |patch: &mut String, marker: char, range: Range<u32>| {
        let tokens = if marker == '+' { &input.after } else { &input.before };
        for &token in &tokens[range.start as usize..range.end as usize] {
            patch.push(marker);
            patch.push_str(input.interner[token]);
            if !patch.ends_with('\n') {
                patch.push_str("\n\\ No newline at end of file\n");
            }
        }
    };
    let are_near =
        |hunk: &Hunk, next: &Hunk| next.before.start - hunk.before.end <= 2 * CONTEXT_LINE_COUNT;
    for group in hunks.chunk_by(are_near) {
        let (first, last) = (&group[0], &group[group.len() - 1]);
        let leading_count = CONTEXT_LINE_COUNT.min(first.before.start);
        let trailing_count = CONTEXT_LINE_COUNT.min(input.before.len() as u32 - last.before.end);
        let old_range = first.before.start - leading_count..last.before.end + trailing_count;
        let new_range = first.after.start - leading_count..last.after.end + trailing_count;
        patch += &format!("@@ -{} +{} @@\n", format_range(&old_range), format_range(&new_range));
        let mut line_index = old_range.start;
        for hunk in group {
            push_lines(&mut patch, ' ', line_index..hunk.before.start);
            push_lines(&mut patch, '-', hunk.before.clone());
            push_lines(&mut patch, '+', hunk.after.clone());
            line_index = hunk.before.end;
        }
        push_lines(&mut patch, ' ', line_index..old_range.end);
    }
    patch
}

fn format_range(range: &Range<u32>) -> String {
    format!("{},{}", range.start + u32::from(!range.is_empty()), range.len())
}

/// Returns `path` below the directory `prefix`, quoted as git does if it has special characters.
fn format_path(prefix: &str, path: &str) -> String {
    let path = format!("{prefix}/{}", path.replace(MAIN_SEPARATOR, "/").trim_start_matches('/'));
    if !path.contains(|next: char| next.is_control() || matches!(next, ' ' | '"' | '\\')) {
        return path;
    }
    let escape_byte = |byte: u8| match byte {
        b' '..=b'~' if !matches!(byte, b'"' | b'\\') => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    };
    format!("\"{}\"", path.bytes().map(escape_byte).collect::<String>())
}
