use reflexion_core::recipe::schema_fields::{Field, FieldType, read, write};

use super::*;

fn field(name: &str, kind: FieldType, choices: &str) -> Field {
    Field {
        name: name.into(),
        kind,
        required: true,
        choices: vec![choices.into()],
        has_more: false,
    }
}

#[test]
fn the_allowed_values_of_a_list_bind_its_items() {
    let schema = write(None, 0, Some(&field("tags", FieldType::List, "red, blue, 7"))).unwrap();
    let check = Check::new(CheckKind::IsJson, schema.clone());
    for (tags, fits) in
        [(json!(["red", 7]), true), (json!(["green"]), false), (json!("red"), false)]
    {
        let answer = json!({ "tags": tags }).to_string();
        assert_eq!(run(&answer, &check).is_pass(), fits, "{answer}");
    }
    let row = read(Some(&schema)).unwrap().remove(0);
    assert_eq!((row.choices.join(" "), row.has_more), ("red blue 7".into(), false));
    let retyped = write(Some(&schema), 0, Some(&field("tags", FieldType::Text, "red"))).unwrap();
    assert_eq!(retyped["properties"]["tags"], json!({ "type": "string", "enum": ["red"] }));
}
