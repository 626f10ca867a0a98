from scrubjay.client.sync.ignore import IgnoreRules

CREDENTIALS = {
    *(".env", "app/.env.local", "prod.env", ".netrc", "tls/server.pem", "tls/SERVER.KEY", "id_rsa"),
    *(
        "ssh/id_ed25519_work",
        "a.p12",
        "a.pfx",
        "a.jks",
        "Passwords.kdbx",
        "aws/credentials",
        "credentials.json",
    ),
    *("my-service-account-1.json", "serviceAccountKey.json", "client_secret_12.json", "terraform.tfstate"),
    *("terraform.tfstate.backup", "prod.tfvars", "secrets.yml", "k8s/db-secret.yaml", "app_accessKeys.csv"),
}
OTHERS = {
    *("secrets.md", "credentials.md", "id_rsa.md", "server.pem.md", "service-account.json.md", "id_rsa.pub"),
    *(
        "credentials/Plan.md",
        "talk.key/Plan.md",
        "package.json",
        "monkey",
        "secretary.csv",
        "environment.yml",
    ),
}


def ignored(root):
    rules = IgnoreRules(str(root))
    return {path for path in CREDENTIALS | OTHERS if rules.ignores(path)}


def test_credential_files_are_skipped_and_notes_never(tmp_path):
    assert ignored(tmp_path) == CREDENTIALS


def test_scrubjayignore_brings_one_back_and_gitignore_does_not(tmp_path):
    (tmp_path / ".gitignore").write_text("!*.pem\n!.env\n")
    assert ignored(tmp_path) == CREDENTIALS
    (tmp_path / ".scrubjayignore").write_text("!*.pem\n!.env\n")
    assert ignored(tmp_path) == CREDENTIALS - {"tls/server.pem", ".env"}
