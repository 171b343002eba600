use super::*;

#[test]
fn a_place_reads_as_a_path() {
    for (place, shown) in [
        (Place::root(), ""),
        (Place::root().key("cases").index(0).key("vars").key("note"), "cases[0].vars.note"),
        (Place::root().key("a/b").key("~1"), "a/b.~1"),
    ] {
        assert_eq!(place.to_string(), shown);
    }
    assert!(Place::at("/checks/1").contains(&Place::at("/checks/1/type")));
    assert!(!Place::at("/checks/1").contains(&Place::at("/checks/10")));
}

#[test]
fn setting_makes_what_is_missing() {
    for (pointer, expected) in [
        ("", json!(9)),
        ("/a/b", json!({ "a": { "b": 9 }, "list": [1] })),
        ("/x~1y/z", json!({ "a": 1, "list": [1], "x/y": { "z": 9 } })),
        ("/list/0", json!({ "a": 1, "list": [9] })),
        ("/list/1/b", json!({ "a": 1, "list": [1, { "b": 9 }] })),
    ] {
        let (place, mut document) = (Place::at(pointer), json!({ "a": 1, "list": [1] }));
        place.set(&mut document, json!(9));
        assert_eq!(document, expected);
        assert_eq!(place.get(&document), Some(&json!(9)));
    }
}

#[test]
fn removing_keeps_the_order_of_the_rest() {
    let whole = r#"{"a":1,"b":[2,3,4],"c":5}"#;
    for (pointer, removed, left) in [
        ("/a", Some(json!(1)), r#"{"b":[2,3,4],"c":5}"#),
        ("/b/0", Some(json!(2)), r#"{"a":1,"b":[3,4],"c":5}"#),
        ("/b/3", None, whole),
        ("/x/y", None, whole),
        ("", None, whole),
    ] {
        let mut document = json::parse(whole).unwrap();
        assert_eq!(Place::at(pointer).remove(&mut document), removed);
        assert_eq!(document.to_string(), left);
    }
}
