<?xml version="1.0" encoding="UTF-8"?>
{% with origin=origin %}{% if parts %}<sitemapindex xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% for number in parts %}<sitemap><loc>{{ origin }}{{ request.path }}?page={{ number }}</loc></sitemap>
{% endfor %}</sitemapindex>{% else %}<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% for path in paths %}<url><loc>{{ origin }}{{ path }}</loc></url>
{% endfor %}{% for article in articles %}<url><loc>{{ origin }}{{ article.get_absolute_url }}</loc><lastmod>{{ article.current.created_at|date:"Y-m-d" }}</lastmod></url>
{% endfor %}</urlset>{% endif %}{% endwith %}
