"""What people call a roster's columns."""

HEADINGS = {
    "team": ("team", "teamname", "club", "side"),
    "number": tuple(
        "jerseynumber jerseyno jerseynum shirtnumber shirtno squadnumber squadno uniformnumber playernumber number"
        " jersey shirt no nr num # nº".split()
    ),
    "name": ("name", "fullname", "playername", "player", "athlete"),
    "first": ("firstname", "givenname", "forename", "first"),
    "last": ("lastname", "surname", "familyname", "last"),
    "colour": ("colour", "color", "kitcolour", "kitcolor", "shirtcolour", "shirtcolor", "teamcolour", "teamcolor"),
    "player_id": ("playerid", "gsisid", "athleteid"),
    "status": ("status",),
    "starter": ("starter", "starting"),
    "on": ("minuteon", "subbedon", "timeon"),
    "off": ("minuteoff", "subbedoff", "timeoff"),
}
REQUIRED, EXAMPLE = ("number",), "team,number,name"
