//! The `/regex/replacement/` form of `relabel`, which has the semantics of Java's `replaceAll`.

use crate::budget::StepBudget;
use crate::regex::Regex;
use crate::rewrite::error::RewriteErrorKind;

/// The length in bytes above which a label can only be the result of a loop.
const MAX_LABEL_LENGTH: usize = 1 << 16;

#[derive(Debug)]
pub(crate) struct Substitution {
    regex: Regex,
    pieces: Vec<Piece>,
}

#[derive(Debug)]
enum Piece {
    Character(char),
    /// `$1` or `${name}`
    Group(usize),
    Reference(Reference),
}

/// A value that the match of the pattern provides.
#[derive(Debug)]
pub(crate) enum Reference {
    /// `={name}`
    NodeLabel(String),
    /// `%{name}`
    Variable(String),
}

impl Substitution {
    /// Parses `replacement` for the matches of `regex`. The error is a message.
    pub fn new(regex: Regex, replacement: &str) -> Result<Self, String> {
        let mut pieces = Vec::new();
        let mut characters = replacement.chars();
        while let Some(character) = characters.next() {
            let rest = characters.as_str();
            let braced = rest.strip_prefix('{').and_then(|content| content.split_once('}'));
            pieces.push(match (character, braced) {
                ('\\', _) => Piece::Character(characters.next().unwrap_or('\\')),
                ('=' | '%' | '$', Some((name, rest))) => {
                    characters = rest.chars();
                    match character {
                        '=' => Piece::Reference(Reference::NodeLabel(name.into())),
                        '%' => Piece::Reference(Reference::Variable(name.into())),
                        _ => Piece::Group(find_named_group(&regex, name)?),
                    }
                }
                ('$', _) => {
                    let (group, length) = parse_group_number(&regex, rest)?;
                    characters = rest[length..].chars();
                    Piece::Group(group)
                }
                _ => Piece::Character(character),
            });
        }
        Ok(Self { regex, pieces })
    }

    pub fn iter_references(&self) -> impl Iterator<Item = &Reference> {
        self.pieces.iter().filter_map(|piece| match piece {
            Piece::Reference(reference) => Some(reference),
            _ => None,
        })
    }

    /// Returns `label` with each match replaced. `resolve_reference` returns a reference's value.
    pub fn replace_all<'v>(
        &self,
        label: &str,
        budget: &StepBudget,
        resolve_reference: impl Fn(&Reference) -> Result<&'v str, RewriteErrorKind>,
    ) -> Result<String, RewriteErrorKind> {
        let mut result = String::new();
        let (mut copied_length, mut search_start) = (0, 0);
        // Unlike Rust's iterators, Java finds an empty match directly after another match.
        while search_start <= label.len()
            && let Some(groups) = self.regex.find_groups(label, search_start, budget)?
            && let Some(whole) = &groups[0]
        {
            result += label.get(copied_length..whole.start).unwrap_or_default();
            for piece in &self.pieces {
                match piece {
                    Piece::Character(character) => result.push(*character),
                    Piece::Group(group) => {
                        result += groups[*group].clone().map_or("", |range| &label[range]);
                    }
                    Piece::Reference(reference) => result += resolve_reference(reference)?,
                }
                if result.len() > MAX_LABEL_LENGTH {
                    return Err(RewriteErrorKind::Loop);
                }
            }
            copied_length = whole.end;
            search_start = whole.end;
            if whole.is_empty() {
                search_start += label[search_start..].chars().next().map_or(1, char::len_utf8);
            }
        }
        Ok(result + &label[copied_length..])
    }
}

fn find_named_group(regex: &Regex, name: &str) -> Result<usize, String> {
    let index = regex.iter_group_names().position(|other| other == Some(name));
    index.ok_or_else(|| format!("the regular expression has no group `{name}`"))
}

/// Returns the longest prefix of `text` that is the number of a group of `regex`, and its length.
fn parse_group_number(regex: &Regex, text: &str) -> Result<(usize, usize), String> {
    let digit_count = text.bytes().take_while(u8::is_ascii_digit).count();
    let parse_prefix = |length: usize| {
        let group = text[..length].parse().ok().filter(|&group| group < regex.group_count())?;
        Some((group, length))
    };
    (1..=digit_count).map_while(parse_prefix).last().ok_or_else(|| match digit_count {
        0 => "`$` must precede the number of a group; write `\\$` for the character".into(),
        _ => format!("the regular expression has no group {}", &text[..digit_count]),
    })
}
