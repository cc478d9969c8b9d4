//! Translates the regular expressions of Java and of OCaml to the syntax of the engine.

/// Java's names of the POSIX classes, which contain only ASCII characters.
const POSIX_CLASSES: [&str; 13] = [
    "Lower", "Upper", "ASCII", "Alpha", "Digit", "Alnum", "Punct", "Graph", "Print", "Blank",
    "Cntrl", "XDigit", "Space",
];

/// Java's names of the classes that its `Character` defines, each with the Unicode property.
const JAVA_CLASSES: [(&str, &str); 5] = [
    ("javaLowerCase", "Lowercase"),
    ("javaUpperCase", "Uppercase"),
    ("javaLetter", "Letter"),
    ("javaAlphabetic", "Alphabetic"),
    ("javaDigit", "Nd"),
];

/// Translates `source` from Java's syntax, which Perl's shares for all common constructs.
pub(crate) fn translate_java_regex(source: &str) -> String {
    let mut result = String::with_capacity(source.len());
    let mut rest = source;
    while let Some((before, after)) = rest.split_once('\\') {
        result += before;
        let Some(escaped) = after.chars().next() else { return result + "\\" };
        rest = &after[escaped.len_utf8()..];
        let class_name = rest.strip_prefix('{').and_then(|rest| Some(rest.split_once('}')?.0));
        let negation = if escaped.is_ascii_uppercase() { "^" } else { "" };
        match (escaped, class_name) {
            ('w' | 'W', _) => result += &format!("[{negation}0-9A-Za-z_]"),
            ('d' | 'D', _) => result += &format!("[{negation}0-9]"),
            ('p' | 'P', Some(name)) if POSIX_CLASSES.contains(&name) => {
                result += &format!("[{negation}[:{}:]]", name.to_lowercase());
                rest = &rest[name.len() + "{}".len()..];
            }
            ('p' | 'P', Some(name))
                if let Some((_, property)) = JAVA_CLASSES.iter().find(|class| class.0 == name) =>
            {
                result += &format!(r"\{escaped}{{{property}}}");
                rest = &rest[name.len() + "{}".len()..];
            }
            // For the engine, `\h` is a hexadecimal digit.
            ('h' | 'H', _) => result += &format!(r"[{negation}\t\p{{Zs}}]"),
            ('Q', _) => {
                let quoted;
                (quoted, rest) = rest.split_once("\\E").unwrap_or((rest, ""));
                quoted.chars().for_each(|character| push_literal(&mut result, character));
            }
            _ if escaped.is_ascii_alphanumeric() => result.extend(['\\', escaped]),
            _ => push_literal(&mut result, escaped),
        }
    }
    result + rest
}

/// Translates `source` from the syntax of OCaml's `Str`, in which `\(`, `\)` and `\|` are operators,
/// and a backslash in a character class is a literal.
pub(crate) fn translate_ocaml_regex(source: &str) -> String {
    let mut result = String::with_capacity(source.len());
    let mut characters = source.chars().peekable();
    // A repetition operator without an operand is a literal.
    let mut has_operand = false;
    while let Some(character) = characters.next() {
        let mut is_operand = true;
        match character {
            '\\' => match characters.next().unwrap_or('\\') {
                operator @ ('(' | ')' | '|') => {
                    is_operand = operator == ')';
                    result.push(operator);
                }
                escaped @ ('b' | '1'..='9') => result += &format!(r"(?:\{escaped})"),
                escaped => push_literal(&mut result, escaped),
            },
            '[' => {
                result.push('[');
                result.extend(characters.next_if_eq(&'^'));
                let mut is_first = true;
                while let Some(member) = characters.next_if(|&next| is_first || next != ']') {
                    match member {
                        '-' if !is_first && characters.peek() != Some(&']') => result.push('-'),
                        _ => push_literal(&mut result, member),
                    }
                    is_first = false;
                }
                result.extend(characters.next());
            }
            '*' | '+' | '?' if has_operand => result.push(character),
            '.' | '^' | '$' => {
                is_operand = character == '.';
                result.push(character);
            }
            _ => push_literal(&mut result, character),
        }
        has_operand = is_operand;
    }
    result
}

/// Appends the expression that matches only `character`, both inside and outside a class.
fn push_literal(result: &mut String, character: char) {
    if character.is_alphanumeric() {
        result.push(character);
    } else {
        *result += &format!(r"\x{{{:x}}}", u32::from(character));
    }
}
