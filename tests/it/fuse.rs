//! `torere fuse`, and `fusion`.

use serde_json::{Value, json};

use crate::run::{project, torere};

const LOLLIPOP: &str = "graph { ground - trunk - left - top - right - trunk, top - tip, tip - tip }";

fn fused(graph: &str, flags: &[&str]) -> Value {
    torere(["fuse", graph, "--json"].iter().chain(flags)).json()
}

#[test]
fn the_reference_values_hold() {
    torere(["check", project("tests/data/reference/hackenbush-values.game").to_str().unwrap()]).exits(0);
}

#[test]
fn the_steps_come_in_order() {
    let text = torere(["fuse", LOLLIPOP]).stdout();
    let steps = ["Merge the ground", "Fuse each cycle", "loops into twigs", "each tuft", "Nim-add", "The value is 3"];
    assert!(steps.map(|step| text.find(step).unwrap()).is_sorted(), "{text}");
    assert_eq!(
        fused(LOLLIPOP, &[])["cycles"],
        json!([{"at": "trunk", "sites": ["trunk", "left", "top", "right"], "loops": 4}])
    );
}

#[test]
fn the_cuts_are_those_that_play_finds() {
    let picture = "graph { ground - a - b - ground, b - c - d - e - c, a - f, a - f, d - d, e - g - h }";
    for target in 0..6 {
        let set = format!("picture={picture}");
        let question = format!("[played for each option if grundy == {target}]");
        let played = torere(["eval", "green-hackenbush", &question, "--set", &set]).stdout();
        let cuts = fused(picture, &["--target", &target.to_string()])["cuts"].clone();
        let cuts: Vec<_> =
            cuts.as_array().unwrap().iter().map(|cut| format!("cut({})", cut.as_str().unwrap())).collect();
        assert_eq!(serde_json::from_str::<Vec<String>>(&played).unwrap(), cuts);
    }
}

#[test]
fn several_ground_points_are_one_and_loose_edges_are_left_out() {
    let picture = "graph { a - m - n - b, c - d, x - y - x }";
    for ground in ["a,b,c", "a b c", "[@a, @b, @c]"] {
        let report = fused(picture, &["--ground", ground]);
        assert_eq!([&report["value"], &report["cuts"]], [&json!(0), &json!([])]);
        assert_eq!(report["left_out"], json!(["x-y", "y-x'2"]));
    }
}

#[test]
fn a_picture_may_be_a_file() {
    let report = torere(["fuse", "tree.txt", "--json"]).file("tree.txt", "a b\nground a\na c\nc d\n").json();
    assert_eq!(
        [&report["ground"], &report["value"], &report["cuts"]],
        [&json!(["ground"]), &json!(4), &json!(["ground-a"])]
    );
}

#[test]
fn a_long_stalk_gives_a_short_report() {
    let text = torere(["fuse", "path(100000)", "--target", "77"]).stdout();
    assert!(text.contains("The value is 99999") && text.contains("77-78") && text.lines().count() < 30, "{text}");
}

#[test]
fn mistakes_are_named() {
    for (args, cause) in [
        (&["path(3)", "--ground", "soil"][..], "no site `soil`"),
        (&["graph { ground -> a }"], "no arcs"),
        (&["1 + 1"], "not a graph"),
        (&["missing.dot"], "missing.dot"),
    ] {
        let stderr = torere(["fuse"].iter().chain(args)).exits(2).stderr;
        assert!(stderr.contains(cause), "{stderr}");
    }
}

#[test]
fn the_steps_can_be_drawn() {
    let finished = torere(["fuse", LOLLIPOP, "-o", "steps.svg"]).exits(0);
    let svg = std::fs::read_to_string(finished.path("steps.svg")).unwrap();
    assert!(svg.contains("winning cut") && svg.contains("loops as twigs"));
}
