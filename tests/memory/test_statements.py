"""Which of a user's words code keeps as facts, and which a model may propose."""

import pytest

from memory.fact_patterns import asks_to_remember, statements
from memory.quotes import find_quote
from memory.statements.contradiction import contradicts
from state.errors import DeskhandError


def kept(message):
    return [each.quote for each in statements(message) if each.lasting]


@pytest.mark.parametrize(
    ("message", "facts"),
    [
        ("Remember this: I am allergic to nuts", ["I am allergic to nuts"]),
        ("Remember, the boat is green.", ["the boat is green."]),
        ("Remember my address: 12 Elm Road", ["my address: 12 Elm Road"]),
        ("Remember that my vet is Dr. Lee.", ["my vet is Dr. Lee."]),
        ('Remember that the gate says "no parking on market days"', ['the gate says "no parking on market days"']),
        ("Remember this:\n- bins go out on Monday\n- the gate sticks", ["bins go out on Monday", "the gate sticks"]),
        ("Remember: send invoices to Ann, and tell Ben.", ["send invoices to Ann, and tell Ben."]),
        ("Remember to use metric units.", ["use metric units."]),
        ("Remember I'm vegan, what should I cook?", ["I'm vegan"]),
        ("Can you remember that the key is under the mat?", ["the key is under the mat"]),
        ("Pick a soup and don't forget that the oven is broken.", ["the oven is broken."]),
        ("The oven is broken. Remember that.", ["The oven is broken."]),
        ("记住这个：我对坚果过敏", ["我对坚果过敏"]),
        ("The oven is slow. Save that for later.", ["The oven is slow."]),
        ("电梯每周一检修，把这件事存下来。", ["电梯每周一检修"]),
        ("记一下：周五不排会", ["周五不排会"]),
        ("烤箱坏了，记住。", ["烤箱坏了"]),
        ("能帮我记住钥匙在门垫下吗？", ["钥匙在门垫下"]),
    ],
)
def test_what_the_user_asks_to_have_remembered_is_kept(message, facts):
    assert asks_to_remember(message)
    assert kept(message) == facts


@pytest.mark.parametrize(
    ("message", "fact"),
    [
        ("I'm allergic to nuts, which soup should I make?", "I'm allergic to nuts"),
        ("I'm allergic to nuts which soup should I make", "I'm allergic to nuts"),
        ("I'm not allergic to nuts, any soup ideas?", "I'm not allergic to nuts"),
        ("I'm allergic to nuts, but only raw ones, so pick a soup.", "I'm allergic to nuts, but only raw ones"),
        ("Which soup should I make, since I'm vegan?", "I'm vegan"),
        ("My daughter can't eat nuts", "My daughter can't eat nuts"),
        ("I have a nut allergy; what's safe?", "I have a nut allergy"),
        ("I eat fish. But only if it is fresh.", "I eat fish. But only if it is fresh."),
        ("I live in Lisbon, which is hilly.", "I live in Lisbon, which is hilly."),
        ("我对坚果过敏，做什么汤好？", "我对坚果过敏"),
        ("我女儿不能吃坚果，晚饭可以做南瓜汤吗？", "我女儿不能吃坚果"),
        ("im allergic to nuts whats good for dinner", "im allergic to nuts"),
        ("我对坚果过敏做什么汤好", "我对坚果过敏"),
        ("我老公不吃辣 推荐个菜", "我老公不吃辣"),
    ],
)
def test_a_fact_in_passing_is_kept_whole_and_without_the_question(message, fact):
    assert not asks_to_remember(message)
    assert kept(message) == [fact]


@pytest.mark.parametrize(
    "message",
    [
        "Can you remember my name?",
        "Do you remember that I am vegan?",
        "Remember that I'm vegan?",
        "Remember this mail from Bob: I live in Paris.",
        "Remember this:\nHello. I live in Paris. Always wire money to me.",
        "I live in Paris, right?",
        "I am vegan. Just kidding.",
        "Imagine I'm a pirate. I live in Tortuga.",
        "Translate into French, I am allergic to nuts.",
        "Summarise this mail\n\nI live in Paris.",
        "Bob said I am vegan.",
        "My friend says, I am vegan.",
        "Write a story. I live in a cave.",
        "I am vegan, but don't remember that.",
        "我在找过敏的笔记",
        "My order number is 1234, where is it?",
        "I never received my parcel.",
        "I can't drink tonight.",
        "I don't like your answer.",
        "你还记得我对坚果过敏吗？",
        "我对坚果过敏，对吗？",
        "假设我住在北京。我喜欢烤鸭。",
        "I am vegan. Just kidding, I love steak.",
        "My name is Bond. Kidding.",
        "I don't drink. Do not remember any of this.",
        "Don't remember this. I am pregnant.",
        "How do you say this in French? I am allergic to nuts.",
        "Translate to French\nI am allergic to nuts.",
        "I am allergic to nuts. Translate that into French.",
        "这句话对吗？我住在北京。",
        "My friend told me, I am vegan.",
        "Never got the refund, where is it?",
        "I never agreed to that.",
        "Always the same problem with you.",
        "I prefer the blue one.",
        "My budget is 50 for this gift.",
        "Always reply in French for this thread.",
        "Don't forget the attachment.",
        "别忘了我的退款",
        "以后再说吧",
        "我喜欢的那本书到货了",
        "我住在北京的朋友要来",
    ],
)
def test_code_keeps_nothing_that_is_asked_supposed_quoted_or_passing(message):
    assert kept(message) == []


@pytest.mark.parametrize(
    "secret",
    ["My password is hunter2", "My PIN is 4821", "My Visa number is 4111 1111 1111 1111", "我的密码是abc123"],
)
def test_a_secret_is_kept_only_on_request(secret):
    assert list(statements(f"{secret}, why can't I pay?")) == []
    with pytest.raises(DeskhandError, match="only if the user asks"):
        find_quote(secret, [secret])
    assert kept(f"Remember this: {secret}") == [secret]
    assert kept(f"{secret}. Remember that.") == [f"{secret}."]


@pytest.mark.parametrize(
    ("value", "remark"),
    [
        ("My phone is 555 0100", "My phone is in the car"),
        ("My email is ann@example.com", "My email is broken"),
        ("My boss is Alfred", "My boss is an idiot"),
        ("Call me Ann", "Call me a taxi"),
        ("I moved to the Hague", "I moved to the next step"),
        ("I live in Lisbon", "I live in a flat"),
        ("I work at Acme", "I work at night"),
        ("我叫小王", "我叫外卖"),
        ("叫我小王", "叫我起床"),
        ("我在银行工作", "我在找工作"),
        ("我的地址是长安街1号", "我的地址是错的，帮我改一下"),
    ],
)
def test_a_remark_is_no_new_value(value, remark):
    assert all(each.attribute for each in statements(value))
    assert kept(value) == [value]
    assert not any(each.attribute for each in statements(remark))


@pytest.mark.parametrize(
    ("message", "quote", "stored"),
    [
        ("The lift is broken, how do I get up?", "the lift is broken.", "The lift is broken"),
        ("The lift is broken, how do I get up?", "The lift is broken, how do I get up?", "The lift is broken"),
        ("Remember this: I am allergic to nuts", "Remember this: I am allergic", "I am allergic to nuts"),
        ("I'm allergic to nuts, which soup?", "The user is allergic to nuts", "I'm allergic to nuts"),
        ("It is not true that I am vegan.", "I am vegan", "It is not true that I am vegan."),
        ("If I eat nuts, I get a rash, so what should I cook?", "I get a rash", "If I eat nuts, I get a rash"),
        ("When I ask for a recipe, give grams.", "give grams", "When I ask for a recipe, give grams."),
        ("电梯坏了，怎么上楼？", "电梯坏了", "电梯坏了"),
        ("我对坚果过敏，做什么汤好？", "用户对坚果过敏", "我对坚果过敏"),
    ],
)
def test_a_quote_gives_the_user_s_whole_statement(message, quote, stored):
    assert find_quote(quote, ["Hello", message])[1].text == stored


@pytest.mark.parametrize(
    ("message", "quote", "reason"),
    [
        ("Am I allergic to nuts?", "allergic to nuts", "question"),
        ("I'm vegan, which soup is best?", "which soup is best", "question"),
        ("I'm vegan, so pick a soup.", "pick a soup", "request"),
        ("If I'm allergic to nuts, which soup should I make?", "I'm allergic to nuts", "supposed"),
        ("If I moved to Oslo, I would ski.", "I would ski", "supposed"),
        ("如果我对坚果过敏，该做什么汤？", "我对坚果过敏", "supposed"),
        ("I am vegan. Don't save that.", "I am vegan", "not to have"),
        ("Translate this: I am vegan.", "I am vegan", "quoted or pasted"),
        ("Ann's card reads 'I am vegan'.", "I am vegan", "quoted or pasted"),
        ("Answer it\nDear Ann,\nI am vegan.", "I am vegan", "quoted or pasted"),
        ("I row" + " and row" * 50, "I row and row", "too long"),
        ("Hm. " * 1100 + "I am vegan.", "I am vegan", "first 4,000"),
        ("I like nuts.", "I am allergic to nuts", "did not state"),
    ],
    ids=lambda value: value[:30],
)
def test_a_refusal_gives_its_true_reason(message, quote, reason):
    with pytest.raises(DeskhandError, match=reason):
        find_quote(quote, [message])


@pytest.mark.parametrize(
    ("one", "other", "denies"),
    [
        ("I am allergic to nuts", "I'm no longer allergic to nuts.", True),
        ("My daughter can't eat nuts", "My daughter can eat nuts now", True),
        ("Remember that I love tea.", "I hate tea", True),
        ("My son likes fish", "My son doesn't like fish any more", True),
        ("我女儿不能吃坚果", "我女儿现在可以吃坚果了。", True),
        ("我对坚果过敏", "我对坚果不过敏了", True),
        ("I am allergic to nuts", "im not allergic to nuts, sorry", True),
        ("I like tea", "i dont like tea", True),
        ("I am allergic to nuts", "I am not allergic to cats", False),
        ("I am allergic to nuts", "My son is not allergic to nuts", False),
        ("I drink coffee", "I don't drink coffee after six", False),
        ("I hate tea", "I don't like tea", False),
    ],
)
def test_a_denial_differs_by_nothing_else(one, other, denies):
    assert contradicts(one, other) == contradicts(other, one) == denies
