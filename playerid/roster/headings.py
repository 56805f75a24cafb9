"""What people call a roster's columns."""

_NUMBER = ("number", "no", "nr", "num")
_OF_A_SHIRT = ("jersey", "shirt", "kit", "uniform", "squad", "back", "bib", "player")
BARE_NUMBER = (*_NUMBER, "#", "nº", "nummer", "numero", "número", "numéro")  # which may also only count the rows
HEADINGS = {
    "team": ("team", "teamname", "teamabbreviation", "teamabbr", "club", "tm", "squad", "school", "side"),
    "number": (*(what + word for what in _OF_A_SHIRT for word in _NUMBER), "jersey", "shirt", "uniform", *BARE_NUMBER),
    "name": ("name", "fullname", "playername", "playerfullname", "displayname", "player", "players", "athlete"),
    "first": ("firstname", "playerfirstname", "givenname", "forename", "first"),
    "last": ("lastname", "playerlastname", "surname", "familyname", "last"),
    "colour": ("colour", "color", "kitcolour", "kitcolor", "shirtcolour", "shirtcolor", "teamcolour", "teamcolor"),
    "player_id": ("playerid", "gsisid", "athleteid"),
    "status": ("status",),
    "starter": ("starter", "starting"),
    "on": ("minuteon", "minutein", "subbedon", "subon", "subin", "timeon"),
    "off": ("minuteoff", "minuteout", "subbedoff", "suboff", "subout", "timeoff"),
}
REQUIRED, EXAMPLE = ("number",), "team,number,name"
