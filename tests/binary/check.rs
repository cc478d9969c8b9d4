//! `check`, `rules`, `explain` and `demo`.

use serde_json::json;

use crate::project::{DOG_SENTENCE, MISLABELED_SENTENCE, TestProject, get_example_path};

fn create_contradictory_project() -> TestProject {
    TestProject::new(&[("a.wca", DOG_SENTENCE), ("b.wca", MISLABELED_SENTENCE)])
}

#[test]
fn json_has_the_counts_and_both_occurrences() {
    let mut report = create_contradictory_project().run_json(&["check", "."]);
    let findings = report["findings"].take();
    let expected = json!({
        "sentences": 2,
        "words": 6,
        "rules": 12,
        "contradictions": 1,
        "ceiling": 11.0 / 12.0,
        "findings": null,
    });
    assert_eq!(report, expected);
    for (index, (file, related_file)) in [(0, ("a.wca", "b.wca")), (1, ("b.wca", "a.wca"))] {
        let finding = &findings[index];
        assert_eq!(
            json!([finding["file"], finding["line"], finding["column"]]),
            json!([file, 2, 13])
        );
        assert_eq!(
            json!([finding["code"], finding["severity"]]),
            json!(["contradiction", "error"])
        );
        assert_eq!(finding["related"], json!([{"file": related_file, "line": 2, "column": 13}]));
    }
}

#[test]
fn full_reports_quote_the_source() {
    let project = create_contradictory_project();
    project.write_file("c.wca", DOG_SENTENCE);
    let output = project.run_command(&["check"]);
    assert_eq!(output.status, 1);
    insta::assert_snapshot!(output.stdout, @r"
    error[contradiction]: Here `reduce vp` (1× in this context), but elsewhere `reduce np` (2×), in the window (art n * v). Compare “[the dog] ran”. The words are the same, so one side is probably wrong. In the whole corpus, a phrase that starts with “the” is vp 1× and np 2×. The counts favour the other side.
     --> b.wca:2:13
      |
    2 | dog n shift reduce vp
      |             ^^^^^^^^^
      |
     ::: a.wca:2:13
      |
    2 | dog n shift reduce np
      |             --------- The other side has `reduce np`

    3 sentences, 9 words, 18 rules, 1 contradiction: ceiling 94.44%. 1 error, 0 warnings.
    ");
}

#[test]
fn github_annotations_escape_corpus_text() {
    let project = TestProject::new(&[("a,b%.wca", "dogs n shift reduce red%0A\u{1b}[31m\n")]);
    let stdout = project.run_command(&["check", "--format", "github"]).stdout;
    assert!(
        stdout.starts_with("::error file=a%2Cb%25.wca,line=1,col=14,title=illegal-action::"),
        "{stdout}"
    );
    assert!(stdout.contains("red%250A") && !stdout.contains('\u{1b}'), "{stdout}");
}

#[test]
fn unfinished_sentences_do_not_fail_the_check() {
    let project = TestProject::new(&[("a.wca", "dogs n shift\nbark v shift\n")]);
    assert!(
        project
            .run_expecting_success(&["check", "--format", "concise"])
            .contains("information[unfinished]")
    );
}

#[test]
fn one_file_is_checked_against_its_whole_corpus() {
    let project = create_contradictory_project();
    assert_eq!(project.run_json(&["check", "a.wca"])["contradictions"], 0);
    project.write_file("treewright.toml", "");
    let report = project.run_json(&["check", "a.wca"]);
    assert_eq!(
        (&report["contradictions"], report["findings"].as_array().unwrap().len()),
        (&json!(1), 1)
    );
}

#[test]
fn settings_files_and_formats_separate_corpora() {
    let project = TestProject::new(&[
        ("a.wca", DOG_SENTENCE),
        ("b.mrg", "(snt (vp (art the) (n dog)) (v ran))"),
        ("other/treewright.toml", ""),
        ("other/c.wca", MISLABELED_SENTENCE),
        ("drafts/d.wca", MISLABELED_SENTENCE),
        (".gitignore", "drafts/"),
    ]);
    let report = project.run_json(&["check"]);
    assert_eq!(json!([report["sentences"], report["contradictions"]]), json!([3, 0]));
    assert!(
        project
            .run_expecting_failure(&["train", ".", "-o", "model"])
            .contains("these paths hold 3 corpora")
    );
}

#[test]
fn invalid_settings_are_reported_and_valid_ones_apply() {
    let settings = "windwo = 1\nstack-width = 99\n[extensions]\ntxt = \"wca\"\n";
    let project = TestProject::new(&[("treewright.toml", settings), ("a.txt", DOG_SENTENCE)]);
    insta::assert_snapshot!(project.run_command(&["check", "--format", "concise"]).stdout, @r"
    treewright.toml:1:1: warning[syntax]: Unknown setting `windwo`. The settings are `window`, `stack-width`, `input-width`, `preset`, `pretrained`, `metadata-labels`, `skipped-labels`, `dialect`, `extensions`, `exclude`, `severity`, `labels`, `ud`, `word-lists`, `lints`.
    treewright.toml:2:1: error[syntax]: `stack-width` has a wrong value: expected a number from 1 to 16
    1 sentence, 3 words, 6 rules, 0 contradictions: ceiling 100%. 1 error, 1 warning.
    ");
}

#[test]
fn a_non_utf8_file_does_not_affect_other_files() {
    let project = create_contradictory_project();
    project.write_file("latin.wca", b"a n shift\ncaf\xe9 n shift\n");
    project.write_file("picture.psd", b"8BPS\0\x01\0\0\xff\xfe");
    let output = project.run_command(&["check", "--format", "concise"]);
    assert!(
        output.stdout.contains("latin.wca:1:1: error[syntax]: This file is not UTF-8 text: line 2")
    );
    assert!(
        output.stdout.contains("1 contradiction") && !output.stdout.contains("picture"),
        "{output:?}"
    );
    assert!(output.stderr.contains("picture.psd"));
}

#[test]
fn a_path_without_a_corpus_is_a_failure() {
    let project = TestProject::new(&[("notes/readme.md", "")]);
    assert!(project.run_expecting_failure(&["check", "missing"]).contains("cannot open missing"));
    assert!(
        project.run_expecting_failure(&["check", "notes"]).contains("notes holds no corpus files")
    );
    assert!(
        project
            .run_expecting_failure(&["check", "notes/readme.md"])
            .contains("is not a corpus file")
    );
}

#[test]
fn the_example_corpora_have_the_documented_findings() {
    let project = TestProject::new(&[]);
    for name in ["simmons-yu", "case", "senses"] {
        assert_eq!(project.run_json(&["check", &get_example_path(name)])["findings"], json!([]));
    }
    assert!(
        project.run_json(&["check", &get_example_path("simmons-yu")])["rules"].as_u64()
            >= Some(1000)
    );
    let tutorial = get_example_path("tutorial");
    assert_eq!(project.run_json(&["check", &tutorial])["contradictions"], 2);
    assert_eq!(project.run_json(&["check", &tutorial, "--window", "words"])["contradictions"], 1);
}

#[test]
fn rules_are_in_the_papers_notation() {
    insta::assert_snapshot!(create_contradictory_project().run_expecting_success(&["rules"]), @r"
    (· · · · · * art n v · ·) -> (shift · art)  2×
    (· · · · art * n v · · ·) -> (shift art n)  2×
    (· · · art n * v · · · ·) -> (reduce · np)  contradiction
    (· · · · np * v · · · ·) -> (shift np v)
    (· · · np v * · · · · ·) -> (reduce · snt)
    (· · · · snt * · · · · ·) -> (stop)  2×
    (· · · art n * v · · · ·) -> (reduce · vp)  contradiction
    (· · · · vp * v · · · ·) -> (shift vp v)
    (· · · vp v * · · · · ·) -> (reduce · snt)
    ");
}

#[test]
fn explain_prints_the_manual() {
    let project = TestProject::new(&[]);
    assert!(
        project
            .run_expecting_success(&["explain", "illegal-action"])
            .starts_with("## illegal-action")
    );
    assert!(project.run_expecting_failure(&["explain", "nonsense"]).contains("contradiction"));
}

#[test]
fn shell_completions_include_options() {
    assert!(
        TestProject::new(&[]).run_expecting_success(&["completions", "bash"]).contains("--window")
    );
}

#[test]
fn the_demo_prints_every_stage_in_order() {
    let stdout = TestProject::new(&[]).run_expecting_success(&["demo"]);
    let mut remaining_output = stdout.as_str();
    for expected_text in [
        "error[contradiction]",
        "warning[contradiction]",
        "0 contradictions",
        "ε = 0.1 ",
        "ε = 0.05",
        "100%",
        "Confidence",
        "error[ud/unsorted-features]",
        "error[ud/too-many-objects]",
        "He [V: told] [A: us] [B: stories]",
        "\t2\tiobj\t",
        "0 findings left",
    ] {
        remaining_output = remaining_output
            .split_once(expected_text)
            .unwrap_or_else(|| panic!("no {expected_text} in {stdout}"))
            .1;
    }
}

#[test]
fn the_summary_counts_class_contradictions_separately() {
    let project = TestProject::new(&[("a.mrg", "(S (N a) (V b))\n(S (N a) (N b))\n")]);
    let summary = "0 contradictions in structure: ceiling 100%. 1 contradiction in classes, tags or senses. 2 errors";
    assert!(project.run_command(&["check"]).stdout.contains(summary));
}

#[test]
fn the_summary_counts_function_tag_contradictions() {
    let project =
        TestProject::new(&[("a.mrg", "(S (NP-SBJ (N a)) (V b))\n(S (NP (N a)) (V b))\n")]);
    let summary = "1 contradiction in classes, tags or senses.";
    assert!(project.run_command(&["check"]).stdout.contains(summary));
}

#[test]
fn a_severity_has_one_name_in_every_format() {
    let project = TestProject::new(&[("a.wca", "dogs\n")]);
    for format in ["full", "concise"] {
        assert!(
            project
                .run_expecting_success(&["check", "--format", format])
                .contains("information[unfinished]")
        );
    }
}

#[test]
fn fix_applies_the_safe_fixes_and_reports_the_rest() {
    let text =
        "# sent_id = 1\n# text = Dogs\n1\tDogs\tdog\tNOM\t_\tNumber=Plur|Case=Nom\t0\troot\t_\t_\n";
    let project = TestProject::new(&[("a.conllu", text)]);
    let output = project.run_command(&["check", "--fix", "--ud-level", "2", "--format", "concise"]);
    assert!(output.stderr.contains("Fixed 2 findings."), "{output:?}");
    assert!(output.status == 1 && output.stdout.contains("ud/unknown-upos"), "{output:?}");
    let expected = text.replace("Number=Plur|Case=Nom", "Case=Nom|Number=Plur") + "\n";
    assert_eq!(project.read_file("a.conllu"), expected);
}

#[test]
fn fixing_the_blank_lines_around_comments_keeps_the_sentence_id() {
    let format_sentence =
        |id| format!("# sent_id = {id}\n# text = {id}\n1\t{id}\t_\tX\t_\t_\t0\troot\t_\t_\n\n");
    let expected = ["a", "b", "c"].map(format_sentence).concat();
    for (old, new) in [("\n\n# sent_id = b", "# sent_id = b"), ("text = b\n", "text = b\n\n")] {
        let project = TestProject::new(&[("a.conllu", &expected.replace(old, new))]);
        project.run_expecting_success(&["check", "--fix", "--ud-level", "2"]);
        assert_eq!(project.read_file("a.conllu"), expected);
    }
}

#[test]
fn fixing_leaves_a_mistake_that_has_several_possible_causes() {
    let rows = "1 It _ X _ _ 2 dep _ _\n2 rains _ X _ _ 0 root _ Gloss=it~rains\n\n";
    let rows = rows.replace(' ', "\t").replace('~', " ");
    let text = format!("# sent_id = a\n# text = It rains\n{rows}");
    for (old, new) in [("root\t_", "root"), ("2\trains", "1\trains"), ("1\tIt", "1\tI")] {
        let expected = text.replace(old, new);
        let project = TestProject::new(&[("a.conllu", &expected)]);
        assert_eq!(project.run_command(&["check", "--fix", "--ud-level", "2"]).status, 1);
        assert_eq!(project.read_file("a.conllu"), expected);
    }
}

#[test]
fn added_text_has_the_spacing_of_a_mistyped_entry() {
    let rows = "1\tGo\t_\tX\t_\t_\t0\troot\t_\tSpaceAfter=No\n2\t.\t_\tX\t_\t_\t1\tdep\t_\t_\n\n";
    for entry in ["SpaceAfter=No ", "NoSpaceAfter=Yes"] {
        let text = format!("# sent_id = a\n{}", rows.replace("SpaceAfter=No", entry));
        let project = TestProject::new(&[("a.conllu", &text)]);
        project.run_expecting_success(&["check", "--fix", "--ud-level", "2"]);
        assert_eq!(project.read_file("a.conllu"), format!("# sent_id = a\n# text = Go.\n{rows}"));
    }
}

#[test]
fn thousands_of_findings_are_abbreviated_only_in_the_full_format() {
    let project = TestProject::new(&[("a.mrg", &"(S (NP-1 (N a)) (V b))\n".repeat(1_000))]);
    let count_findings = |format| {
        project.run_command(&["check", "--format", format]).stdout.matches("[coindexation]").count()
    };
    assert_eq!([count_findings("full"), count_findings("concise")], [20, 1_000]);
}
