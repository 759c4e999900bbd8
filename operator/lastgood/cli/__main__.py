from lastgood.cli.main import app

app(prog_name="lastgood")
