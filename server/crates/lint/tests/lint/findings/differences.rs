//! The annotation that a contradiction points at, its severity and its evidence.

use insta::assert_snapshot;
use treewright_workspace::WAIVERS_FILE;

use crate::fixture::Fixture;

/// Returns a CoNLL-U sentence with `id`, whose `words` have the form `form/class/head/relation`.
fn format_sentence(id: usize, words: &str) -> String {
    let format_row = |(number, word): (usize, &str)| {
        let fields: Vec<&str> = word.split('/').collect();
        format!(
            "{number}\t{}\t_\t{}\t_\t_\t{}\t{}\t_\t_\n",
            fields[0], fields[1], fields[2], fields[3]
        )
    };
    format!(
        "# sent_id = {id}\n{}\n",
        (1..).zip(words.split(' ')).map(format_row).collect::<String>()
    )
}

fn format_corpus(sentences: &[&str]) -> String {
    let text: String = (1..).zip(sentences).map(|(id, words)| format_sentence(id, words)).collect();
    format!("//- a.conllu\n{text}")
}

const NOUN_ATTACHMENT: &str = "read/V/0/root books/N/1/obj on/P/4/case trains/N/2/nmod";
const VERB_ATTACHMENT: &str = "read/V/0/root books/N/1/obj on/P/4/case trains/N/1/obl";

#[test]
fn finding_is_on_the_later_word_whose_head_differs() {
    let fixture =
        Fixture::new(&format_corpus(&[NOUN_ATTACHMENT, NOUN_ATTACHMENT, VERB_ATTACHMENT]));
    assert_snapshot!(fixture.format_findings(), @r"
    a.conllu:17 «1» error[contradiction]: Here “trains” as obl of “read” (1× in this context), but elsewhere “trains” as nmod of “books” (2×). Compare sentence 1, “read books on [trains]”. The words are the same, so one side is probably wrong. In the whole corpus, “trains” is obl of any V 1× and nmod of any N 2×. The counts favour the other side.
      a.conllu:5 «2»: The other side has “trains” as nmod of “books”
    ");
}

#[test]
fn waiver_for_the_row_of_the_step_matches() {
    let corpus = format_corpus(&[NOUN_ATTACHMENT, NOUN_ATTACHMENT, VERB_ATTACHMENT]);
    let waiver = "[[waiver]]\ncode = \"contradiction\"\nsentence = \"read books on trains\"\n\
                  at = \"link of word 2\"\nreason = \"Ambiguous.\"\n";
    assert_eq!(
        Fixture::new(&format!("{corpus}//- {WAIVERS_FILE}\n{waiver}")).format_findings(),
        ""
    );
}

#[test]
fn word_outside_the_window_makes_a_warning() {
    let corpus = format_corpus(&[
        "that/DET/5/det very/ADV/3/advmod old/ADJ/5/amod red/ADJ/5/amod car/N/0/root",
        "that/SCONJ/5/mark very/ADV/3/advmod old/ADJ/4/amod red/ADJ/5/nsubj fades/V/0/root",
    ]);
    assert_snapshot!(Fixture::new(&corpus).format_findings(), @r"
    a.conllu:2 «DET» warning[contradiction]: Here the class `DET` for “that” (1× in this context), but elsewhere the class `SCONJ` for “that” (1×). Compare sentence 2, “[that] very old red fades”. Both may be right: this sentence has “car” where that one has “fades”, too far away for the parser to see. In the whole corpus, “that” is `DET` 1× and `SCONJ` 1×. The counts favour neither side.
      a.conllu:9 «SCONJ»: The other side has the class `SCONJ` for “that”
    a.conllu:9 «SCONJ» warning[contradiction]: Here the class `SCONJ` for “that” (1× in this context), but elsewhere the class `DET` for “that” (1×). Compare sentence 1, “[that] very old red car”. Both may be right: this sentence has “fades” where that one has “car”, too far away for the parser to see. In the whole corpus, “that” is `SCONJ` 1× and `DET` 1×. The counts favour neither side.
      a.conllu:2 «DET»: The other side has the class `DET` for “that”
    ");
}

#[test]
fn evidence_follows_an_edit_in_another_file() {
    let corpus = format_corpus(&[NOUN_ATTACHMENT, NOUN_ATTACHMENT, VERB_ATTACHMENT]);
    let mut fixture = Fixture::new(&corpus);
    fixture.write_file("b.conllu", &format_sentence(4, "sleep/V/0/root Trains/N/1/obl"));
    assert!(fixture.format_findings().contains("is obl of any V 2× and nmod of any N 2×"));
}

#[test]
fn function_tags_contradict_each_other() {
    let format_tree = |label| format!("(S ({label} (N cats)) (V purr))\n");
    let trees = ["NP-SBJ", "NP-SBJ", "NP-OBJ"].map(format_tree).concat();
    assert_snapshot!(Fixture::new(&format!("//- a.mrg\n{trees}")).format_findings(), @r"
    a.mrg:3 «NP-OBJ» error[contradiction]: Here NP-OBJ over “cats” (1× in this context), but elsewhere NP-SBJ over “cats” (2×). Compare “[cats] purr”. The words are the same, so one side is probably wrong. In the whole corpus, a phrase that starts with “cats” is NP-OBJ 1× and NP-SBJ 2×. The counts favour the other side.
      a.mrg:1 «NP-SBJ»: The other side has NP-SBJ over “cats”
    ");
}

#[test]
fn missing_unary_phrase_is_named() {
    let trees = "(S (NP (N cats)) (V purr))\n".repeat(2) + "(S (N cats) (V purr))\n";
    assert_snapshot!(Fixture::new(&format!("//- a.mrg\n{trees}")).format_findings(), @r"
    a.mrg:3 «cats» error[contradiction]: Here no NP over “cats” (1× in this context), but elsewhere NP over “cats” (2×). Compare “[cats] purr”. The words are the same, so one side is probably wrong. The counts slightly favour the other side.
      a.mrg:1 «NP»: The other side has NP over “cats”
    ");
}

#[test]
fn tags_of_phrases_that_only_start_and_end_alike_are_information() {
    let format_tree = |(tag, word)| format!("(S (NP-{tag} (D a) (J {word}) (N day)) (V passed))\n");
    let trees = [("SBJ", "long"), ("SBJ", "long"), ("TMP", "short")].map(format_tree).concat();
    let findings = Fixture::new(&format!("//- a.mrg\n{trees}")).collect_findings();
    let severities: Vec<_> = findings.iter().map(|finding| finding.severity).collect();
    assert_eq!(severities, [treewright_base::Severity::Information]);
}

#[test]
fn decisive_counts_name_the_favoured_side() {
    let corpus =
        format_corpus(&[NOUN_ATTACHMENT, NOUN_ATTACHMENT, NOUN_ATTACHMENT, VERB_ATTACHMENT]);
    assert!(
        Fixture::new(&corpus).format_findings().contains("3×. The counts favour the other side.")
    );
}
