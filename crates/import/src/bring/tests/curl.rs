use super::*;

pub const FROM_DOCS: &str = r#"curl https://host.test/v1/chat/completions \
  -H "Content-Type: application/json" \
  -H "Authorization: Bearer $API_KEY" \
  -d '{
    "model": "large",
    "temperature": 0,
    "messages": [{"role": "user", "content": "It'\''s \"50%\" & $(x)\n`y`"}]
  }'"#;
const SAID: &str = "It's \"50%\" & $(x)\n`y`";
const BODY: &str = r#"{"messages":[{"role":"user","content":"It's \"50%\" & $(x)\n`y`"}]}"#;

#[test]
fn a_command_gives_the_same_prompt_from_any_shell() {
    let quoted = format!("'{}'", BODY.replace('\'', r#"'"'"'"#));
    let for_crt = BODY.replace("\\\"", "\\\\\"").replace('"', "\\\"");
    let careted = |c: char| "\\\"{}[]%&$".contains(c).then_some('^').into_iter().chain([c]);
    let from_chrome = BODY.replace('\\', "\\\\").replace('"', "\\\"");
    let from_chrome: String = from_chrome.chars().flat_map(careted).collect();
    let ansi = BODY.replace('\\', "\\\\").replace('\'', "\\'").replace('%', "\\u0025");
    let doubled = BODY.replace('\'', "''");
    for command in [
        FROM_DOCS.to_owned(),
        FROM_DOCS.replace("\\\n", "\\  \n"),
        FROM_DOCS.replace("\\\n", "\\ "),
        FROM_DOCS.replace("  ", "\u{A0} "),
        format!("$ {}", FROM_DOCS.replace('\n', "\n> ")),
        format!("#!/bin/sh\nexport KEY=1\nreply=$(curl -sSd{quoted} host.test/v1)"),
        format!("curl --json {quoted} 'https://host.test?a=1&b=2' | jq '.choices[0]'"),
        format!("curl -X POST \\\n --data-raw $'{ansi}' \\\n --compressed"),
        format!("curl --data-binary @- host.test/v1 <<'EOF'\n{BODY}\nEOF\n"),
        format!("curl -d \"$(cat <<'EOF'\n{BODY}\nEOF\n)\" host.test/v1"),
        format!("cat > a.json <<\"EOF\"\n{BODY}\nEOF\ncurl -d @a.json host.test/v1"),
        format!("echo {quoted} | curl -d @- host.test/v1"),
        format!("curl -d @- <<< {quoted}"),
        format!("C:\\>curl \"https://host.test\" ^\n -d \"{for_crt}\""),
        format!(
            "curl ^\"https://host.test^\" ^\n -H ^\"a: b^\" ^\n --data-raw ^\"{from_chrome}^\""
        ),
        format!("PS C:\\> curl.exe https://host.test `\n -d '{doubled}'"),
        format!("curl.exe https://host.test `\n -d '{}'", for_crt.replace('\'', "''")),
        format!("curl.exe https://host.test -d @'\n{BODY}\n'@"),
    ] {
        assert_eq!(task(&bring(&command), 0).prompt, SAID, "{command}");
    }
}

#[test]
fn a_key_is_left_out_wherever_the_command_has_it() {
    let body = format!(r#"'{{"messages":[{{"role":"user","content":"Echo {KEY}"}}]}}'"#);
    for start in [
        format!("curl https://host.test -H 'Authorization: Bearer {KEY}'"),
        format!("curl https://host.test --header x-api-key:{KEY}"),
        format!("curl 'https://host.test/v1?alt=sse&key={KEY}'"),
        format!("curl https://me:{KEY}@host.test"),
        format!("curl https://host.test -u me:{KEY}"),
        format!("export MY_API_KEY={KEY}\ncurl https://host.test"),
    ] {
        let brought = bring(&format!("{start} -d {body}"));
        assert_private(&brought);
        assert_eq!(brought.recipe["prompt"], "Echo REMOVED_KEY");
    }
    assert_notes(&bring(FROM_DOCS), &["no address: URL and Authorization."]);
}

#[test]
fn nothing_is_expanded() {
    let brought = bring(r#"curl -d '{"messages":[{"role":"user","content":"'"$ASK $(id)"'"}]}'"#);
    assert_eq!(brought.recipe["prompt"], "$ASK $(id)");
    assert_notes(&brought, &["stay text: $ASK and $(…)."]);
}

#[test]
fn a_body_in_a_file_is_named_or_read() {
    let command = ("a.sh", "curl https://host.test \\\n -d @bodies/ask.json");
    assert_refused(&[command], "Line 2: The body is in the file ask.json.");
    assert_refused(&[command, ("ask.json", "{\n\"messages\": ]")], "In ask.json: Line 2");
    let brought = try_bring(&[command, ("other.csv", "q"), ("ask.json", BODY)]).unwrap();
    assert_eq!((task(&brought, 0).prompt.as_str(), brought.used), (SAID, vec![true, false, true]));
}

#[test]
fn a_bad_command_is_refused_with_its_line() {
    let start = format!("curl https://host.test -H 'api-key: {KEY}' \\\n");
    for (rest, words) in [
        ("-s".to_owned(), "Line 1: This command sends no body."),
        (format!("-d '{BODY}'"), "Line 2: A quote is opened"),
        ("-d a=1".to_owned(), "Line 2: The body here is not JSON."),
        ("-d \"$BODY\"".to_owned(), "Line 2: The body comes from a shell variable"),
        ("-d ‘{}’".to_owned(), "Line 2: There is a curly quote"),
        ("-d @- <<EOF\n{}".to_owned(), "Line 2: The heredoc"),
        ("-d '{\"messages\" []}'".to_owned(), "Line 2, column 17"),
        ("-d '{\n\"messages\": [\n{\"role\": 1}]}'".to_owned(), "Line 4: messages[0]"),
        ("-d '{\"query\": 1}'".to_owned(), "Line 2: It has no “messages”"),
    ] {
        assert_refused(&[("", &format!("{start}{rest}"))], words);
    }
}
