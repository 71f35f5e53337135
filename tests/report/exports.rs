//! CSV and LaTeX.

use wangbench::report::{Options, Report};

use crate::runs::{FAST, Row, SLOW, campaign, changed, group, run, timed_out, unsat};

pub fn csv_rows(report: &Report) -> Vec<Row> {
    csv::Reader::from_reader(report.csv().as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn csv_has_plain_numbers_and_no_time_for_a_timeout() {
    let counted = changed(group("a", SLOW, 2_500_000), |sample| {
        (sample.decisions, sample.backtracks) = (Some(12_345), Some(67))
    });
    let groups =
        [counted, group("a", FAST, 1000), timed_out(group("b", SLOW, 1), 7), unsat(group("b", FAST, 1000))];
    let campaign = campaign([run(groups)]);
    let rows = csv_rows(&Report::new(&campaign, &Options::default()).unwrap());
    let headers = "case engine answer unsat_evidence solved timeouts median_ns decisions conflicts baseline ratio ratio_level";
    let line = |row: &Row| Vec::from_iter(headers.split(' ').map(|header| row[header].as_str())).join(",");
    assert_eq!(
        Vec::from_iter(rows.iter().map(line)),
        [
            "a,native-reference,SAT,,1,0,2500000,12345,67,native-optimized,2500,0.968994",
            "a,native-optimized,SAT,,1,0,1000,,,,,",
            "b,native-reference,,,0,7,,,,,,",
            "b,native-optimized,UNSAT,unconfirmed,1,0,1000,,,,,",
        ]
    );
}

#[test]
fn a_spreadsheet_keeps_every_name_as_text() {
    let written = |name: &str| {
        let campaign = campaign([run([group(name, name, 1000)])]);
        let row = csv_rows(&Report::new(&campaign, &Options::default()).unwrap()).remove(0);
        assert_eq!(row["case"], row["engine"]);
        row["case"].clone()
    };
    for name in [
        "=1+1", " =A1", "+x", "-x", "@SUM(A1)", "007", "1e5", "3-4", "1/2", "SEPT2", "10%", "True", "'a",
        "#N/A",
    ] {
        assert_eq!(written(name), format!("'{name}"));
    }
    for name in ["planted_48", "z3", "3x3.json", "./a.json", "a,\"b\";=c", "may", "日本語"] {
        assert_eq!(written(name), name);
    }
    assert_eq!(written("\t=1\r\n"), "\\t=1\\r\\n");
}

#[test]
fn latex_keeps_names_as_text_and_its_own_signs_in_ascii() {
    let name = r"[a]_b & 5% \input{x} #$^~--";
    let campaign = campaign([run([
        unsat(group("c", name, 2000)),
        unsat(group("c", FAST, 1000)),
        unsat(group("d", FAST, 1)),
    ])]);
    let latex = Report::new(&campaign, &Options::default()).unwrap().tables().latex();
    let escaped =
        r"{[}a{]}\_b \& 5\% \textbackslash{}input\{x\} \#\$\textasciicircum{}\textasciitilde{}-\kern0pt-";
    assert!(latex.contains(&format!("\n{escaped} & UNSAT & 7/7 & 2.00 $\\mu$s & ")), "{latex}");
    assert!(latex.is_ascii() && !latex.contains(r"\input"));
}

#[test]
fn a_long_table_is_cut_into_tabulars_that_lose_no_row() {
    let campaign = campaign([run((0..100).map(|case| group(&format!("case{case}"), FAST, 1000)))]);
    let latex = Report::new(&campaign, &Options::default()).unwrap().tables().latex();
    assert_eq!(latex.matches("& 7/7 &").count(), 100);
    assert!(latex.matches(r"\begin{tabular}").count() > 3);
}

#[test]
fn latex_has_a_caption_on_each_table_and_no_advice_about_flags() {
    let waiting = changed(group("a", SLOW, 9_000_000), |sample| sample.process_cpu_ns = Some(1));
    let campaign = campaign([run([group("a", FAST, 1000), waiting])]);
    let tables = Report::new(&campaign, &Options::default()).unwrap().tables();
    let latex = tables.latex();
    assert!(tables.text().contains("--clock") && !latex.contains(r"-\kern0pt-"), "{latex}");
    assert_eq!([r"\caption{", r"\begin{tabular}"].map(|command| latex.matches(command).count()), [2, 2]);
    assert!(latex.starts_with(r"% Needs \usepackage[T1]{fontenc}"));
}
