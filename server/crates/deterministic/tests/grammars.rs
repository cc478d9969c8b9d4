//! Tests findings and parses on minimal grammars, and training on the three bundled grammars.

#![cfg(test)]

use std::sync::Arc;

use insta::assert_snapshot;
use proptest::prelude::*;
use treewright_base::{CancellationToken, FileId};
use treewright_deterministic::{
    DeterministicModel, DeterministicParse, ParseFailure, TemplateGrammar,
};
use treewright_network::ModelFileError;
use treewright_syntax::{Word, read_plain_text};

const LEXICON: &str = "phrases S\nfeatures noun verb aux\nwords noun: dogs fish\nwords verb: bark fish\nwords verb aux: can\n";

/// Reads `texts`, using each one's index as its file ID.
fn read_grammar(texts: Vec<String>) -> TemplateGrammar {
    TemplateGrammar::read((0..).map(FileId).zip(texts).collect())
}

fn read_with_lexicon(statements: &str) -> TemplateGrammar {
    read_grammar(vec![LEXICON.into(), statements.into()])
}

fn load_bundled_texts(name: &str) -> Vec<String> {
    let directory = format!("{}/../../../corpora/cdp/{name}", env!("CARGO_MANIFEST_DIR"));
    ["grammar", "lexicon"]
        .map(|stem| std::fs::read_to_string(format!("{directory}/{stem}.cdp")).unwrap())
        .into()
}

/// Trains with seed 1, and asserts that every trained template is classified correctly.
fn train_model(texts: Vec<String>) -> DeterministicModel {
    let grammar = Arc::new(read_grammar(texts));
    let (model, progress) =
        DeterministicModel::train(&grammar, 1, &CancellationToken::default(), |_| {}).unwrap();
    assert_eq!(progress.correct_count, grammar.counts().reachable);
    model
}

fn tokenize_sentence(sentence: &str) -> Vec<Word> {
    read_plain_text(sentence).remove(0)
}

/// Formats each finding as `severity[code] «source text» message`.
fn format_findings(grammar: &TemplateGrammar) -> String {
    let mut text = String::new();
    for finding in grammar.findings() {
        let source = &grammar.texts()[finding.file.0 as usize][finding.range.to_range()];
        let severity = finding.severity.name();
        text += &format!("{severity}[{}] «{source}» {}\n", finding.code, finding.message);
    }
    text
}

fn format_parse(parse: &DeterministicParse) -> String {
    let failure = parse.failure.map_or(String::new(), |failure| format!(": {failure}"));
    format!("{}{failure}\n", parse.structure.to_brackets())
}

#[test]
fn contradiction_reports_a_witness_and_its_fix_separates_the_templates() {
    let mut text =
        "template any: top(S) first(verb) -> attach\ntemplate aux: first(aux) -> drop\n".to_owned();
    let grammar = read_with_lexicon(&text);
    assert_snapshot!(format_findings(&grammar), @r"
    error[contradiction] «attach» `any` asks for `attach` and `aux` for `drop`, but both match top(S) first(“can”). `first(-aux)` here would separate them.
    error[contradiction] «drop» `aux` asks for `drop` and `any` for `attach`, but both match top(S) first(“can”). `top(-S)` here would separate them.
    ");
    let counts = grammar.counts();
    assert_eq!((counts.rules, counts.reachable, counts.contradictions), (2, 1, 1));
    let edit = &grammar.findings()[0].fixes[0].edits[0];
    text.replace_range(edit.range.to_range(), &edit.text);
    assert_eq!(format_findings(&read_with_lexicon(&text)), "");
}

#[test]
fn locations_use_the_given_file_ids_and_findings_follow_the_input_order() {
    let grammar = TemplateGrammar::read(vec![
        (FileId(9), format!("{LEXICON}template a: -> drop")),
        (FileId(4), "template b: -> stop\nexample dogs".into()),
    ]);
    let files: Vec<_> =
        grammar.findings().iter().map(|finding| (finding.file, finding.related[0].file)).collect();
    assert_eq!(files, [(FileId(9), FileId(4)), (FileId(4), FileId(9))]);
    assert_eq!(grammar.templates()[0].location.file, FileId(9));
    assert_eq!(grammar.examples()[0].location.file, FileId(4));
}

#[test]
fn validation_assumes_one_reading_per_word() {
    for disjoint in [
        "template a: first(noun) -> attach\ntemplate b: first(verb) -> drop\n\
         template c: first(empty) -> stop\ntemplate d: first(-noun -verb -phrase) -> stop\n",
        "template a: first(empty) -> stop\ntemplate b: second(verb) -> drop",
    ] {
        assert_eq!(format_findings(&read_with_lexicon(disjoint)), "");
    }
    let invalid = "template a: top(S) -> drop\ntemplate b: top(S) -> stop\ntemplate c: first(noun verb) -> switch";
    assert_snapshot!(format_findings(&read_with_lexicon(invalid)), @r"
    error[contradiction] «drop» `a` asks for `drop` and `b` for `stop`, but both match top(S). They match the same states: delete one, or put `first(empty)` in one and `first(-empty)` in the other.
    error[contradiction] «stop» `b` asks for `stop` and `a` for `drop`, but both match top(S). They match the same states: delete one, or put `first(empty)` in one and `first(-empty)` in the other.
    warning[illegal-action] «c» `c` can never apply. Change its `first`: no reading of a word, and no phrase, can stand there with those features.
    ");
}

#[test]
fn invalid_statements_are_reported_and_valid_ones_are_kept() {
    let grammar = read_with_lexicon(
        "template a: first(nuon) -> attach\ntemplate b: frist(noun) -> attach\n\
         template c: first(noun) -> atach\ntemplate d: first(noun second(verb) -> drop\n\
         template e first(noun)\ntemplate f: -> create VP\ntemplate g: -> insert you\n\
         template valid:\n  first(noun)  # a comment\n  -> attach\n\
         words noun, verb: a b c\nhidden 0\nexample DOGS barc.\nDogs bark\n",
    );
    assert_snapshot!(format_findings(&grammar), @r"
    error[unknown-name] «nuon» Unknown feature `nuon`. Declare it on a `features` line. Did you mean `noun`?
    error[unknown-name] «frist» Unknown slot `frist`. Use one of top, has, first, second, third. Did you mean `first`?
    error[unknown-name] «atach» Unknown action `atach`. Use one of create, attach, drop, switch, insert, label, stop. Did you mean `attach`?
    error[syntax] «(» Close `first(` before this bracket.
    error[syntax] «template e first(noun)» Write a template as `template NAME: top(S) first(verb -aux) -> ACTION`.
    error[unknown-name] «VP» Unknown phrase `VP`. Declare it on a `phrases` line.
    error[unknown-name] «you» Unknown word `you`. Add it to a `words` list.
    error[syntax] «a b c» The heading asks for 2 forms of each word, but this line has 3.
    error[syntax] «hidden 0» `hidden` takes a number of units, from 1 to 500.
    error[unknown-name] «barc» Unknown word `barc`. Add it to a `words` list. Did you mean `bark`?
    error[syntax] «Dogs» Unknown statement `Dogs`. A line starts with one of phrases, features, hidden, prebuild, words, template, example, or is indented to continue the line above.
    ");
    assert_eq!(grammar.templates().len(), 1);
}

#[test]
fn crlf_line_endings_and_byte_order_mark_are_ignored() {
    let texts = load_bundled_texts("medium");
    let converted_texts =
        texts.iter().map(|text| format!("\u{feff}{}", text.replace('\n', "\r\n"))).collect();
    let expected = read_grammar(texts);
    let actual = read_grammar(converted_texts);
    assert_eq!(actual.counts(), expected.counts());
    assert_eq!(format_findings(&actual), "");
    assert!(actual.words().eq(expected.words()));
}

#[test]
fn symbolic_parses_of_the_large_grammar_match_the_snapshot() {
    let grammar = read_grammar(load_bundled_texts("large"));
    let sentences = [
        "Has the meeting been scheduled ?",
        "GIVE Mary a book!",
        "Who did the boy who Mary saw talk to",
        "Mary knows what John wants to buy",
        "The boy has wrote a letter",
    ];
    let trees = sentences
        .map(|sentence| format_parse(&grammar.parse_symbolically(&tokenize_sentence(sentence))));
    assert_snapshot!(trees.concat(), @r"
    (S-major-question (NP (det the) (noun meeting)) (AUX (perfect Has) (passive been)) (VP (verb scheduled) (NP (-NONE- *))))
    (S-major-imperative (NP (noun you)) (VP (verb GIVE) (NP (noun Mary)) (NP (det a) (noun book))))
    (S-major-question (WH (wh Who)) (NP (det the) (noun boy) (S (WH (wh who)) (NP (noun Mary)) (VP (verb saw) (NP (-NONE- *T*))))) (AUX (do did)) (VP (verb talk) (PP (prep to) (NP (-NONE- *T*)))))
    (S-major (NP (noun Mary)) (VP (verb knows) (S (WH (wh what)) (NP (noun John)) (VP (verb wants) (S (NP (-NONE- *)) (AUX (to to)) (VP (verb buy) (NP (-NONE- *T*))))))))
    (_ (S-major (NP (det The) (noun boy))) (verb has) (verb wrote) (det a) (noun letter)): no template matches
    ");
}

#[test]
fn failed_parse_reports_its_reason_and_keeps_all_words() {
    for (templates, expected) in [
        ("", ParseFailure::NoTemplate),
        ("template a: -> drop", ParseFailure::EmptyStack),
        ("template a: -> switch", ParseFailure::StepLimitExceeded),
        ("template a: -> switch\ntemplate b: -> drop", ParseFailure::SeveralTemplates),
        ("template a: top(empty) -> create S\ntemplate b: top(S) -> stop", ParseFailure::EarlyStop),
        (
            "template a: top(empty) -> create S\ntemplate b: top(S) -> attach",
            ParseFailure::ShortBuffer,
        ),
    ] {
        let parse =
            read_with_lexicon(templates).parse_symbolically(&tokenize_sentence("dogs bark"));
        assert_eq!(parse.failure, Some(expected), "{templates}");
        assert_eq!(parse.structure.word_indices.iter().flatten().count(), 2, "{templates}");
    }
}

#[test]
fn bundled_grammars_have_no_findings_and_their_networks_match_the_symbolic_parses() {
    for name in ["small", "medium", "large"] {
        let model = train_model(load_bundled_texts(name));
        assert_eq!(format_findings(model.grammar()), "");
        for example in model.grammar().examples() {
            let parse = model.parse(&example.words);
            let symbolic_parse = model.grammar().parse_symbolically(&example.words);
            assert_eq!(parse.failure, None, "{}", format_parse(&parse));
            if symbolic_parse.failure.is_none() {
                assert_eq!(format_parse(&parse), format_parse(&symbolic_parse));
                assert!(parse.strength() < symbolic_parse.strength());
                assert!(symbolic_parse.strength().is_finite());
            }
        }
    }
}

#[test]
fn near_miss_gets_the_tree_of_its_control_sentence_with_lower_strength() {
    let model = train_model(load_bundled_texts("medium"));
    for (near_miss, control) in [
        ("Sue has drove the truck", "Sue has driven the truck"),
        ("Sue have will driven the truck", "Sue will have driven the truck"),
        ("Sue has paint", "Sue has cakes"),
        ("Park the truck", "Drive the truck"),
    ] {
        let words = tokenize_sentence(near_miss);
        assert!(model.grammar().parse_symbolically(&words).failure.is_some(), "{near_miss}");
        let parse = model.parse(&words);
        let control_parse = model.parse(&tokenize_sentence(control));
        assert_eq!(parse.failure, None, "{near_miss}");
        assert_eq!(parse.structure.tree, control_parse.structure.tree, "{near_miss}");
        assert!(parse.strength() < control_parse.strength(), "{near_miss}");
    }
}

#[test]
fn model_file_round_trips_and_corruption_is_detected() {
    let model = train_model(load_bundled_texts("small"));
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("model");
    model.save(&path).unwrap();
    let mut bytes = std::fs::read(path).unwrap();

    let loaded = DeterministicModel::from_bytes(&bytes).unwrap();
    let words = tokenize_sentence("the boy slept");
    assert_eq!(loaded.parse(&words).strength(), model.parse(&words).strength());
    assert_eq!(loaded.grammar().templates()[0].location.file, FileId(0));

    *bytes.last_mut().unwrap() ^= 1;
    assert_eq!(DeterministicModel::from_bytes(&bytes).err(), Some(ModelFileError::Corrupt));
}

#[test]
fn weights_are_reused_after_adding_a_word_but_not_a_template() {
    let model = train_model(load_bundled_texts("small"));
    let add_statement = |statement: &str| {
        let mut texts = load_bundled_texts("small");
        texts.push(statement.into());
        model.with_grammar(&Arc::new(read_grammar(texts)))
    };
    let extended = add_statement("words noun: yak").unwrap();
    assert_eq!(extended.parse(&tokenize_sentence("the yak slept")).failure, None);
    assert!(add_statement("template extra: top(NP) -> drop").is_none());
}

#[test]
fn grammar_without_templates_trains_and_fails_to_parse() {
    let parse = train_model(vec![LEXICON.into()]).parse(&tokenize_sentence("dogs"));
    assert_eq!(parse.failure, Some(ParseFailure::NoTemplate));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn arbitrary_text_has_valid_finding_ranges_and_parses_keep_all_words(
        text in "(\ntemplate é: (top|has|first|second)\\(-?(S|noun|verb|empty|gap)\\) -> (create S( gap)?( at third)?|attach|drop|switch|insert (gap|dogs)|label aux|stop)|\nwords |\nprebuild |\nexample |[ :,()é#\r-]|noun|->){0,12}"
    ) {
        let grammar = read_with_lexicon(&text);
        for finding in grammar.findings() {
            let source = &grammar.texts()[finding.file.0 as usize];
            prop_assert!(source.get(finding.range.to_range()).is_some());
        }
        let parse = grammar.parse_symbolically(&tokenize_sentence("dogs can fish"));
        let mut positions: Vec<usize> = parse.structure.word_indices.into_iter().flatten().collect();
        positions.sort_unstable();
        prop_assert_eq!(positions, [0, 1, 2]);
    }
}
