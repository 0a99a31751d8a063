"""The rule for what a credential is, on login services' answers and on games' own data. All values are made up."""

import base64
import json
import re

import pytest

from ghostplay.trace.schema import Event
from ghostplay.trace.secrets import Scrubber

UUID = "3f2b8c1e-9d4a-4e7b-a1c5-0b6d2e8f7a93"
HASH = "9e107d9d372bb6826bd81d3542a419d6"
TILES = base64.b64encode(bytes(range(200))).decode()
# Each credential below has this in it.
MARK = "q7Zk"


def masked(text):
    event = Event(1, "response", data=text)
    Scrubber().scrub([event])
    return event.data


def web_token(**claims):
    parts = (json.dumps(part).encode() for part in ({"alg": "HS256"}, claims))
    return ".".join([*(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts), f"c2ln{MARK}bmVk"])


def shape(value):
    if isinstance(value, dict):
        return [shape(part) for part in value.values()]
    return [shape(part) for part in value] if isinstance(value, list) else type(value)


GAME_DATA = [
    {"key": "forest", "keys": ["golden", "silver_key_2"], "keyframes": [{"key": "walk_left_01", "frame": 123456}]},
    {"key": HASH, "levelKey": UUID, "hotkey": "ControlLeft", "keyCode": "ArrowUp", "publicKey": HASH, "monkey": HASH},
    {"token": "thimble", "tokens": 1234567890, "playerToken": "redKnight", "tokenCount": 123456789, "tokenId": UUID},
    {"tokens": ["battleship", "top-hat", "RED_PAWN"], "goldTokens": {"value": 250000000}, "token": 250000},
    {"tokens": [{"id": UUID, "color": "#ff00aa", "owner": "player1", "sprite": "t_8x8a.png", "cell": "e4"}]},
    {"secret": "waterfall", "secretsFound": 1234567, "secretLevel": {"id": UUID}, "secretDoor": "b2x9-north"},
    {
        "secrets": [{"id": UUID, "room": "hidden_room_2", "hint": "Look behind the 3rd waterfall"}],
        "secretWord": "zephyr",
    },
    {"secrets": {"found": ["cave-1", "crystalGarden"], "total": 12}, "secretCode": "iddqd", "isSecret": True},
    {"sessionLength": 123456789, "sessionScore": 98765432, "sessions": 1234567890, "session": 12},
    {
        "session": {
            "score": 123456789,
            "started": "2030-01-02T03:04:05Z",
            "seed": HASH,
            "levelId": UUID,
            "mode": "co-op",
        }
    },
    {"sessionStats": {"id": UUID, "best": 1234567890}, "session": {"began": 1893553445000, "nickname": "Ada"}},
    {"session": {"board": "rnbqkbnr/pppppppp/8/8", "room": "XK4P9Q", "gameId": UUID, "host": UUID, "data": TILES}},
    {"flagBearer": "player1", "creds": 123456789, "tokens": [{"owner": UUID, "path": "e2e4", "moves": "e2e4e7e5"}]},
    {"author": "xX_n00b5layer_Xx", "authorId": UUID, "authority": HASH, "authored": "2030-01-02"},
    {"timeSignature": "4/4", "time_signature": [6, 8], "keySignature": "F#minor", "signatureMove": "Hadouken9000"},
    {"passive": "regen5hp", "compass": "north2east", "passes": 123456, "pass": "battle", "bypass": HASH},
    {"pinball": 12345678, "pins": 1023, "pin": "A3", "spin": 123456, "ping": 1234, "seasonPass": "premium"},
    {"seed": HASH, "worldSeed": 918273645546, "id": UUID, "hash": HASH, "etag": HASH, "code": "XK4P9Q", "nonce": 77},
    {"layers": [{"data": TILES, "encoding": "base64"}], "image": f"data:image/png;base64,{TILES}"},
    {"sprites": ["hero@2x.png", "ui/coin@1.5x.webp", "boss@idle.json", "hero@2x", "phaser@3.60.0", "@ada", "me@home"]},
    {"cookies": 123456789012, "cookie": "chocolate", "tickets": 123456789, "ticket": "golden", "side": "northwest"},
    {"password": "Password", "forgot_password": "Forgot your password?", "passwordMinLength": 1000},
    {"text": "The Bearer of the ring knows a secret: swordfish", "title": "Bearer Champion", "sk": "sk-ater"},
    {"url": "https://cdn.example.com/a.png?v=9e107d9d&key=forest", "token_type": "bearer", "expires_in": 3600000},
]


@pytest.mark.parametrize("data", GAME_DATA, ids=lambda data: next(iter(data)))
def test_a_game_s_data_is_untouched(data):
    text = json.dumps(data)
    assert masked(text) == text


S = f"{MARK}0vB3xT9w"
LOGINS = {
    "PlayFab": {"data": {"SessionTicket": f"A1-B2--8D-{S}/+=", "EntityToken": {"EntityToken": f"M3x{S}=="}}},
    "Firebase": {"email": f"{MARK}@mail.test", "idToken": web_token(a=12345), "refreshToken": f"AMf-{S}"},
    "Supabase": {"access_token": web_token(a=12345), "refresh_token": S, "user": {"new_email": f"a.{MARK}+x@b.co.uk"}},
    "Nakama": {"created": True, "token": web_token(usn="ada"), "refresh_token": web_token(uid=UUID)},
    "Colyseus": {"room": {"roomId": "abc"}, "sessionId": f"{MARK}_x-1p", "reconnectionToken": S},
    "Cognito": {
        "AuthenticationResult": {"AccessToken": S, "NewDeviceMetadata": {"DeviceKey": f"eu-1_{S}"}},
        "Credentials": {"AccessKeyId": f"{S}1", "SecretKey": f"{S}2", "Expiration": 1.9e9},
        "Session": f"{S}3",
    },
    "OAuth": {"client_secret": S, "device_code": f"{S}1", "id_token": f"{S}2", "code_verifier": f"{S}3"},
    "passwords": {"password": MARK, "newPassword": [f"{MARK} b"], "password_hash": f"$2b${S}", "otp": MARK},
    "enclosed": {
        "token": {"value": S},
        "tokens": [f"{S}1"],
        "session": {"id": f"{S}2"},
        "secrets": {"ios": f"a{MARK}9x"},
    },
    "deeper": {"auth": {"steam": {"proof": S}}, "session": {"proof": f"{S}1"}, "tokens": [{"value": f"{MARK}9x"}]},
    "labelled": [{"name": "auth_token", "value": S}],
    "in a string": {"body": json.dumps({"deeper": json.dumps({"api-key": f'{S}"é'})})},
    "as a key": {f"{MARK}@mail.test": 1, f"{MARK}@mail.best": 2},
    "prefixes": [prefix + S * 3 for prefix in ("sk_live_", "ghp_", "xoxb-", "sk-", "ya29.")] + ["AIza" + (S * 3)[:35]],
    "bearer": {"note": f"Send Bearer {S}"},
    "PEM": {"file": "-----BEGIN {0}-----\nMIIE{1}\n{1}==\n-----END {0}-----".format("PRIVATE KEY", S)},
    "userinfo": {"db": f"postgres://ada:{MARK}@localhost/game"},
    "signed": {"save": f"https://s.test/a?X-Amz-Credential={S}%2Fs3&X-Amz-Signature=1{MARK}2x&sig=3{MARK}4%3D"},
    "redirect": {"next": f"/go?to=%2Fplay%3Ftoken%3D{S}&who={MARK}%40mail.test"},
}


@pytest.mark.parametrize("service", LOGINS)
def test_credentials_are_masked_and_the_answer_keeps_its_shape(service):
    text = masked(json.dumps(LOGINS[service]))
    assert MARK not in text
    assert shape(json.loads(text)) == shape(LOGINS[service])


@pytest.mark.parametrize(
    "name",
    ["secret_key", "SECRET-KEY", "privateKeys", "authKey", "auth_code", "signature", "ticket", "APIKey", "userToken"],
)
def test_a_name_is_judged_by_its_words(name):
    assert masked(json.dumps({name: S})) == json.dumps({name: "*" * len(S)})


@pytest.mark.parametrize(
    "form",
    [
        '42["hi",{"token":"%s"}]',
        "ok=1&user[token]=%s",
        "<a><AuthToken>%s</AuthToken></a>",
        "<a token='%s'/>",
        '{"jwt":"%s',
    ],
)
def test_other_formats_are_read(form):
    assert masked(form % S) == form % ("*" * len(S))


def test_a_number_stays_a_number_and_has_one_mask_everywhere():
    text = '{"next": "/play/736251409988", "session_id": 736251409988, "pin": 4821}'
    assert json.loads(masked(text)) == {"next": "/play/100000000000", "session_id": 100000000000, "pin": 1000}


def test_a_web_token_keeps_only_its_harmless_claims():
    body = masked(web_token(name="Ada", email="ada@mail.test", session_id=UUID)).split(".")[1]
    claims = json.loads(base64.urlsafe_b64decode(body + "=="))
    assert claims == {"name": "Ada", "email": "xxx@xxxx.xxxx", "session_id": "*" * 36}


def test_thousands_of_secrets_keep_masks_of_their_own():
    players = json.loads(masked(json.dumps([{"sessionId": f"{MARK}{number:05}"} for number in range(5000)])))
    masks = {player["sessionId"] for player in players}
    assert len(masks) == 5000
    assert all(re.fullmatch(r"\*\d*\*+", mask) for mask in masks)


# A search that starts over at each character would take hours on these.
@pytest.mark.parametrize("piece", ["a", "a.", "a@", "eyJ", '{"', '\\"', "[", "<a ", "a='", "1", " ", "x://", "%25"])
def test_a_long_repetitive_answer_is_read_through(piece):
    text = piece * (100_000 // len(piece))
    assert masked(f'{{"token":"{S}"}} {text}') == f'{{"token":"{"*" * len(S)}"}} {text}'
