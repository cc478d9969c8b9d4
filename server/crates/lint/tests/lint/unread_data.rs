//! The `syntax` check on files that yield no sentence.

use crate::fixture::Fixture;

#[test]
fn data_without_a_sentence_is_reported_until_a_sentence_is_added() {
    for (name, text, line, sentence) in [
        ("a.mrg", "# Header\n#1 NP(Head:N:dog)#\n#2 NP(Head:N:cat)#\n", 2, "(N a)"),
        ("a.mrg", "<corpus>\n<t word=\"dog\"/>\n</corpus>\n", 1, "(N a)"),
        ("a.mrg", "dogs N\nbark V\n%% end\n", 1, "(N a)"),
        ("a.wca", &"# dog n shift\n".repeat(60), 51, "a n shift"),
        ("a.conllu", "#1\ta\t_\tX\t_\t_\t0\troot\t_\t_\n", 1, "1\ta\t_\tX\t_\t_\t0\troot\t_\t_"),
    ] {
        let mut fixture = Fixture::new(&format!("//- {name}\n{text}"));
        assert_eq!(fixture.list_codes(), [format!("{name}:{line} syntax")]);
        fixture.edit_file(name, text.len()..text.len(), sentence);
        assert_eq!(fixture.list_codes(), [""; 0]);
    }
}

#[test]
fn header_comments_and_metadata_are_not_data() {
    for text in ["", "\n\n", ";; Copyright (C) 1995\n", "/*\nDraft\n*/\n", "( (CODE <note>))\n"] {
        assert_eq!(Fixture::new(&format!("//- a.mrg\n{text}")).list_codes(), [""; 0], "{text}");
    }
}
