use super::*;

fn passes(schema: &Value, answer: &str) -> bool {
    let verdict = run(answer, &check("is-json", schema.clone()));
    assert_ne!(verdict.outcome, Outcome::Error, "{schema}: {}", verdict.reason());
    verdict.is_pass()
}

#[test]
fn the_schema_inside_a_providers_wrapper_is_used() {
    let schema = needs_n();
    let named = json!({"name": "n", "strict": true, "schema": schema});
    let function = json!({"name": "f", "description": "d", "parameters": schema});
    for wrapped in [
        json!({"type": "json_schema", "json_schema": named}),
        json!({"response_format": {"type": "json_schema", "json_schema": named}}),
        json!({"text": {"format": {"type": "json_schema", "name": "n", "schema": schema}}}),
        json!({"type": "function", "function": function}),
        json!([{"type": "function", "name": "f", "parameters": schema}]),
        json!({"name": "f", "input_schema": schema, "cache_control": {"type": "ephemeral"}}),
        json!({"toolSpec": {"name": "f", "inputSchema": {"json": schema}}}),
        json!({"responseMimeType": "application/json", "responseSchema": schema}),
        json!({"tools": [{"functionDeclarations": [function]}]}),
        json!(named.to_string()),
        named,
        function,
    ] {
        assert!(passes(&wrapped, r#"{"n": 1}"#) && !passes(&wrapped, r#"{"x": 1}"#), "{wrapped}");
        let rule = check("is-json", wrapped).rule().unwrap();
        assert_eq!(
            rule,
            reflexion_core::recipe::Rule::Json { whole: true, schema: Some(schema.clone()) }
        );
    }
}

/// Each row: a schema with no `$schema`, JSON that fits it, and JSON that does not.
const DIALECTS: &str = r##"
{"type":"string","nullable":true} | null | 1
{"type":"string","enum":["a"],"nullable":true} | null | "b"
{"type":"string","nullable":false} | "a" | null
{"items":{"$ref":"#/$defs/a","nullable":true},"$defs":{"a":{"type":"string"}}} | [null,"a"] | [1]
{"minimum":1,"exclusiveMinimum":true} | 1.5 | 1
{"items":{"maximum":1,"exclusiveMaximum":false}} | [1] | [2]
{"items":[{"type":"string"}],"additionalItems":false} | ["a"] | ["a",1]
{"dependencies":{"a":["b"]}} | {"a":1,"b":1} | {"a":1}
{"type":"OBJECT","properties":{"a":{"type":"STRING"}},"propertyOrdering":["a"]} | {"a":""} | {"a":1}
{"required":["a"],"x-note":1,"example":{"require":1}} | {"a":1} | [1]
{"name":"Person","properties":{"require":{"type":"integer","format":"int32"}}} | {"require":1} | 42
{"properties":{"schema":{"const":{"typo":1}}}} | {"schema":{"typo":1}} | {"schema":1}
{"$ref":"#/components/a","components":{"a":{"type":"integer"}}} | 1 | "a"
"##;

#[test]
fn a_schema_that_names_no_draft_is_read_as_its_author_meant() {
    for [schema, fit, misfit] in rows(DIALECTS) {
        let schema = json!(schema);
        assert!(passes(&schema, &fit) && !passes(&schema, &misfit), "{schema}");
    }
}

#[test]
fn a_schema_that_names_its_draft_is_read_by_the_standard() {
    let draft = "https://json-schema.org/draft/2020-12/schema";
    assert!(passes(&json!({"$schema": draft, "require": ["age"]}), "{}"));
    assert!(!passes(&json!({"$schema": draft, "type": "string", "nullable": true}), "null"));
}

/// Each row: a schema, and how its error starts and ends.
const MISTAKES: &str = r#"
{"age":"integer"} | age is not a keyword | {"type":"object","required":["age"],"properties":{"age":{"type":"integer"}}}
{"name":"Ann","age":3} | name is not a keyword | {"name":{"type":"string"}}}
{"text":{"type":"string"}} | text is not a keyword | {"text":{"type":"string"}}}
{"title":"string"} | The schema has only notes | {"title":{"type":"string"}}}
{"type":"object","require":["age"]} | require is not a keyword | Did you mean required?
{"properties":{"a":{"items":{"min_length":1}}}} | properties.a.items.min_length is not | Did you mean minLength?
{"anyOf":[{},{"typ":"string"}]} | anyOf[1].typ is not | Did you mean type?
{"$defs":{"a":{"type":"array","max":3}}} | $defs.a.max is not | Did you mean maxItems?
{"type":"string","regex":"a"} | regex is not | Did you mean pattern?
{"properties":{"age":"int"}} | properties.age must be a schema | {"type":"integer"}
{"properties":{"additionalProperties":false}} | properties.additionalProperties is read as | out of properties.
{"properties":{"a":{"type":"string","required":true}}} | properties.a.required must be a list | beside properties.
{"type":"array","maxLength":3} | maxLength only binds the type string | the type array.
{"type":"array","enum":["red"]} | No value in enum is a list | inside items.
{"type":"integer","const":"1"} | No value in const is of the type integer | could fit.
{"minimum":5,"maximum":1} | minimum is above maximum | could fit.
{"required":["a"],"additionalProperties":false} | required names a | could fit.
{"format":"datetime"} | format is not a format | Did you mean date-time?
"#;

#[test]
fn a_schema_that_cannot_mean_what_it_seems_to_is_an_error() {
    for [schema, start, end] in rows(MISTAKES) {
        let cause = lint(&check("is-json", schema.as_str().into())).expect(&schema).to_string();
        assert!(cause.starts_with(&start) && cause.ends_with(&end), "{cause}");
        expect_unusable("contains-json", schema.into(), &cause);
    }
}
