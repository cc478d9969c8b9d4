//! Renders hovers as Markdown or plain text, and escapes messages, so that a client never interprets
//! corpus text as markup.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use treewright_base::escape_control_characters;
use treewright_ide::HoverSection;

pub fn render_markdown(sections: &[HoverSection]) -> String {
    let render_section = |section: &HoverSection| match section {
        HoverSection::Heading { title, detail } => {
            format!("**{}** \u{2003}{}", escape_markdown(title), escape_markdown(detail))
        }
        HoverSection::Paragraph(text) => escape_markdown(text),
        HoverSection::Preformatted(text) => {
            let backtick_runs = text.split(|character| character != '`');
            let max_run_length = backtick_runs.map(str::len).max().unwrap_or(0);
            let fence = "`".repeat(max_run_length.max(2) + 1);
            format!("{fence}text\n{}\n{fence}", text.trim_end())
        }
        HoverSection::Svg(svg) => {
            format!("![tree](data:image/svg+xml;base64,{})", STANDARD.encode(svg))
        }
    };
    sections.iter().map(render_section).collect::<Vec<_>>().join("\n\n")
}

/// Renders `sections` without their images.
pub fn render_plain_text(sections: &[HoverSection]) -> String {
    let render_section = |section: &HoverSection| match section {
        HoverSection::Heading { title, detail } => {
            Some(format!("{title}  {detail}").trim_end().to_owned())
        }
        HoverSection::Paragraph(text) | HoverSection::Preformatted(text) => {
            Some(text.trim_end().to_owned())
        }
        HoverSection::Svg(_) => None,
    };
    sections.iter().filter_map(render_section).collect::<Vec<_>>().join("\n\n")
}

/// Escapes control characters and link syntax in `message`. The protocol defines a message as plain
/// text, but VS Code renders `[text](command:name)` as a link, and has no escape sequence for it.
pub fn escape_message(message: &str) -> String {
    escape_control_characters(message).replace("](", "] (")
}

/// Escapes the characters of `text` that can start inline markup, a list or an autolink.
fn escape_markdown(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for (index, character) in text.char_indices() {
        let (prefix, suffix) = text.split_at(index);
        let is_markup = match character {
            ':' => suffix.starts_with("://"),
            '.' => prefix.ends_with("www") || prefix.bytes().all(|byte| byte.is_ascii_digit()),
            '-' | '+' | '=' => index == 0,
            _ => "\\`*_[]<>&|~#$@!".contains(character),
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn corpus_text_is_escaped_in_markdown() {
        let sections = [
            HoverSection::Paragraph("<b> [x](http://y) `a` *b*".into()),
            HoverSection::Preformatted("```\n<b>".into()),
            HoverSection::Paragraph("a|b _c_".into()),
        ];
        let expected = "\\<b\\> \\[x\\](http\\://y) \\`a\\` \\*b\\*\n\n\
                        ````text\n```\n<b>\n````\n\na\\|b \\_c\\_";
        assert_eq!(render_markdown(&sections), expected);
    }
}
